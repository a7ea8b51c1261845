package dev.steppe.agent.template;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** The addresses of the node's interfaces that are up: the default route's first, then IPv4. */
record InterfacesDependency() implements Dependency {
  private static final Path ROUTES = Path.of("/proc/net/route");

  private record Address(String name, InetAddress address, int prefix) {}

  @Override
  public Reply read(long index) throws IOException {
    List<Address> addresses = new ArrayList<>();
    for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
      for (InterfaceAddress held :
          each.isUp() ? each.getInterfaceAddresses() : List.<InterfaceAddress>of()) {
        addresses.add(
            new Address(each.getName(), held.getAddress(), held.getNetworkPrefixLength()));
      }
    }
    String preferred = ofDefaultRoute();
    addresses.sort(
        Comparator.comparing((Address each) -> !each.name().equals(preferred))
            .thenComparing(each -> !(each.address() instanceof Inet4Address))
            .thenComparingInt(Address::prefix)
            .thenComparing(Address::toString));
    ArrayNode list = JsonNodeFactory.instance.arrayNode();
    addresses.forEach(each ->
        list.addObject()
            .put("Name", each.name())
            .put("Address", each.address().getHostAddress().replaceFirst("%.*", "")));
    return new Reply(list, 0);
  }

  private static String ofDefaultRoute() throws IOException {
    List<String> routes = Files.isReadable(ROUTES) ? Files.readAllLines(ROUTES) : List.of();
    return routes.stream()
        .map(route -> route.split("\t", 3))
        .filter(columns -> columns.length > 1 && columns[1].equals("00000000"))
        .map(columns -> columns[0])
        .findFirst()
        .orElse("");
  }
}
