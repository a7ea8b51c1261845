package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.StartException;
import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.driver.DockerConfig;
import dev.steppe.jobspec.job.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The settings of a network namespace. They go to the container that makes it: a task's own, or the
 * one that holds the network for all tasks of a group.
 *
 * @param tasks the configs of the tasks that use it, with their references filled in
 * @param environment fills in the references in {@code networks}
 */
record NetworkOptions(
    String mode,
    List<BoundPort> ports,
    List<Network> networks,
    List<DockerConfig> tasks,
    Environment environment) {

  void addTo(EngineJson container, EngineJson host) throws StartException {
    Map<String, Object> exposed = new TreeMap<>();
    Map<String, List<Map<String, String>>> bindings = new TreeMap<>();
    for (BoundPort port : ports) {
      for (String inner : List.of(port.inner() + "/tcp", port.inner() + "/udp")) {
        exposed.put(inner, Map.of());
        bindings
            .computeIfAbsent(inner, _ -> new ArrayList<>())
            .add(Map.of("HostIp", port.address(), "HostPort", String.valueOf(port.value())));
      }
    }
    Stream<String> hostnames =
        Stream.concat(
            networks.stream().map(network -> environment.interpolate(network.hostname())),
            tasks.stream().map(DockerConfig::hostname));
    String mac = only("mac_address", tasks.stream().map(DockerConfig::macAddress));
    container
        .set("ExposedPorts", exposed)
        .set("Hostname", only("hostname", hostnames))
        .set("MacAddress", mac)
        .set("NetworkingConfig", new EngineJson().set("EndpointsConfig", endpoints(mac)));
    host.set("NetworkMode", mode)
        .set("PortBindings", bindings)
        .set("Dns", resolver(Network.Dns::servers, DockerConfig::dnsServers))
        .set("DnsSearch", resolver(Network.Dns::searches, DockerConfig::dnsSearchDomains))
        .set("DnsOptions", resolver(Network.Dns::options, DockerConfig::dnsOptions))
        .set("ExtraHosts", ofTasks(DockerConfig::extraHosts));
  }

  private EngineJson endpoints(String mac) throws StartException {
    EngineJson addresses =
        new EngineJson()
            .set("IPv4Address", only("ipv4_address", tasks.stream().map(DockerConfig::ipv4Address)))
            .set(
                "IPv6Address", only("ipv6_address", tasks.stream().map(DockerConfig::ipv6Address)));
    return new EngineJson()
        .set(
            mode.isEmpty() ? "default" : mode,
            new EngineJson()
                .set("Aliases", ofTasks(DockerConfig::networkAliases))
                .set("MacAddress", mac)
                .set("IPAMConfig", addresses));
  }

  private List<String> resolver(
      Function<Network.Dns, List<String>> ofNetwork, Function<DockerConfig, List<String>> ofTask) {
    Stream<String> declared =
        networks.stream()
            .flatMap(network -> Stream.ofNullable(network.dns()))
            .flatMap(dns -> ofNetwork.apply(dns).stream())
            .map(environment::interpolate);
    return Stream.concat(ofTasks(ofTask).stream(), declared).distinct().toList();
  }

  private List<String> ofTasks(Function<DockerConfig, List<String>> key) {
    return tasks.stream().flatMap(config -> key.apply(config).stream()).distinct().toList();
  }

  private static String only(String key, Stream<String> texts) throws StartException {
    List<String> given = texts.filter(text -> !text.isEmpty()).distinct().toList();
    if (given.size() > 1) {
      throw StartException.permanent(
          "%s: the group's tasks share one network, which cannot have all of %s"
              .formatted(key, given));
    }
    return given.isEmpty() ? "" : given.getFirst();
  }
}
