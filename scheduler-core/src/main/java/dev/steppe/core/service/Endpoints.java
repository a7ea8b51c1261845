package dev.steppe.core.service;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Grant.BoundPort;
import java.util.Set;

/** Turns a port's label or number, and an address mode, into an address and a port. */
record Endpoints(Grant grant, String nodeAddress) {
  /** In the node's own network, which is the only kind so far, these differ only in the port. */
  private static final Set<String> INNER_MODES = Set.of("driver", "alloc", "alloc_ipv6");

  String host(String label) {
    return grant.port(label).map(BoundPort::address).orElse(nodeAddress);
  }

  int port(String label, String addressMode) {
    return INNER_MODES.contains(addressMode) ? innerPort(label) : hostPort(label);
  }

  int hostPort(String label) {
    return grant.port(label).map(BoundPort::value).orElseGet(() -> number(label));
  }

  /** The port as the task itself sees it. */
  int innerPort(String label) {
    return grant
        .port(label)
        .map(port -> port.to() > 0 ? port.to() : port.value())
        .orElseGet(() -> number(label));
  }

  private static int number(String label) {
    return label.matches("[0-9]{1,5}") ? Integer.parseInt(label) : 0;
  }
}
