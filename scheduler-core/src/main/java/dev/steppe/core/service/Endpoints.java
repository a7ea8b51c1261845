package dev.steppe.core.service;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.core.cluster.Node;
import dev.steppe.jobspec.driver.TaskNetwork;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a port's label or number, and an address mode, into an address and a port.
 *
 * @param task whose services these are, or {@link ServiceInstance#GROUP}
 * @param innerAddress that of the task's container or the group's network, if it has its own
 * @param advertisesInner whether {@code auto} means that address
 */
record Endpoints(
    Grant grant,
    String task,
    String nodeAddress,
    Optional<String> innerAddress,
    boolean advertisesInner) {
  private static final Set<String> INNER_MODES = Set.of("driver", "alloc", "alloc_ipv6");

  static Endpoints of(TaskGroup group, String task, Allocation allocation, Node node) {
    Map<String, String> addresses = allocation.report().addresses();
    Optional<String> inner =
        task.equals(ServiceInstance.GROUP) && group.hasOwnNetwork()
            ? group.tasks().stream()
                .filter(each -> TaskNetwork.of(each).joinsGroup())
                .flatMap(each -> Optional.ofNullable(addresses.get(each.name())).stream())
                .findFirst()
            : Optional.ofNullable(addresses.get(task));
    boolean advertises =
        inner.isPresent()
            && group.task(task).map(TaskNetwork::of).filter(TaskNetwork::routable).isPresent();
    return new Endpoints(
        allocation.intent().grant(), task, node.profile().address(), inner, advertises);
  }

  String host(String label, String addressMode) {
    return innerAddress.filter(_ -> isInner(addressMode)).orElseGet(() -> host(label));
  }

  String host(String label) {
    return grant.port(task, label).map(BoundPort::address).orElse(nodeAddress);
  }

  int port(String label, String addressMode) {
    return isInner(addressMode) ? innerPort(label) : hostPort(label);
  }

  int hostPort(String label) {
    return grant.port(task, label).map(BoundPort::value).orElseGet(() -> number(label));
  }

  /** The port as the task itself sees it. */
  int innerPort(String label) {
    return grant.port(task, label).map(BoundPort::inner).orElseGet(() -> number(label));
  }

  private boolean isInner(String addressMode) {
    return INNER_MODES.contains(addressMode) || (advertisesInner && addressMode.equals("auto"));
  }

  private static int number(String label) {
    return label.matches("[0-9]{1,5}") ? Integer.parseInt(label) : 0;
  }
}
