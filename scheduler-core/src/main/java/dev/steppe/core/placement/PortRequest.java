package dev.steppe.core.placement;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeNetworks;
import dev.steppe.core.environment.NodeVariables;
import dev.steppe.jobspec.connect.Sidecar;
import dev.steppe.jobspec.driver.TaskNetwork;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A port that a group asks for.
 *
 * @param task whose own network declares it, or empty for the group's
 * @param ofProxy whether other Connect proxies dial it
 */
record PortRequest(Port port, String task, int to, boolean ofProxy) {

  static List<PortRequest> of(TaskGroup group) {
    List<String> proxies =
        group.services().stream()
            .flatMap(service -> Sidecar.of(service).stream())
            .map(Sidecar::portLabel)
            .toList();
    List<PortRequest> ports = new ArrayList<>();
    for (Port port : group.ports()) {
      ports.add(new PortRequest(port, "", Math.max(0, port.to()), proxies.contains(port.label())));
    }
    for (Task task : group.tasks()) {
      for (Network network : task.resources().networks()) {
        network
            .ports()
            .forEach(port -> ports.add(new PortRequest(port, task.name(), to(task, port), false)));
      }
    }
    ports.sort(Comparator.comparing(PortRequest::task).thenComparing(each -> each.port.label()));
    return ports;
  }

  /** The node's address for this port, if it has the host network that the port names. */
  Optional<String> addressOn(Node node) {
    String name = port.hostNetwork();
    if (name.startsWith("${") && name.endsWith("}")) {
      name = NodeVariables.lookup(node, name.substring(2, name.length() - 1)).orElse(name);
    }
    return NodeNetworks.address(node.profile(), name)
        .map(
            found -> ofProxy ? NodeNetworks.reachableFromContainers(node.profile(), found) : found);
  }

  Grant.BoundPort boundTo(Node node, int value) {
    return new Grant.BoundPort(
        port.label(), addressOn(node).orElse(node.profile().address()), value, to, task);
  }

  private static int to(Task task, Port port) {
    String mapped = TaskNetwork.of(task).portMap().getOrDefault(port.label(), "");
    return mapped.matches("[0-9]{1,5}") ? Integer.parseInt(mapped) : Math.max(0, port.to());
  }
}
