package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeNetworks;
import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What a group needs a node's operator to have allowed or set up: consents and networks. */
final class HostRequirements {
  private record DriverNeeds(String driver, Function<Map<String, String>, List<String>> unmetBy) {}

  private final List<DriverNeeds> drivers = new ArrayList<>();
  private final List<PortRequest> ports;
  private final Optional<String> cniNetwork;
  private final DeviceRequest devices;

  HostRequirements(TaskGroup group) {
    for (Task task : group.tasks()) {
      Drivers.of(task)
          .ifPresent(
              driver -> drivers.add(new DriverNeeds(driver.name(), driver.unmetNeeds(task))));
    }
    ports = PortRequest.of(group);
    cniNetwork = group.cniNetwork();
    devices = new DeviceRequest(group);
  }

  List<Obstacle> lackedBy(Node node) {
    List<Obstacle> obstacles = new ArrayList<>();
    for (DriverNeeds needs : drivers) {
      needs
          .unmetBy()
          .apply(node.profile().attributes())
          .forEach(why -> obstacles.add(Obstacle.filtered(needs.driver() + " consent", why)));
    }
    devices.lackedBy(node).ifPresent(obstacles::add);
    cniNetwork.flatMap(name -> lackOfNetwork(name, node)).ifPresent(obstacles::add);
    for (PortRequest wanted : ports) {
      if (wanted.addressOn(node).isEmpty()) {
        obstacles.add(
            Obstacle.filtered(
                "missing host network \"%s\"".formatted(wanted.port().hostNetwork()),
                "port %s needs it".formatted(wanted.port().label())));
      }
    }
    return obstacles;
  }

  private static Optional<Obstacle> lackOfNetwork(String name, Node node) {
    String state =
        node.profile()
            .attributes()
            .getOrDefault(NodeNetworks.CNI + name, "no file in the node's cni.config-dir has it");
    return state.equals(NodeNetworks.READY)
        ? Optional.empty()
        : Optional.of(Obstacle.filtered("missing CNI network \"%s\"".formatted(name), state));
  }
}
