package dev.steppe.core.cluster;

import dev.steppe.jobspec.driver.Drivers;
import java.util.Optional;

/** What a node's attributes say about its networks. */
public final class NodeNetworks {
  /** Ends the attribute in which a driver gives the node's address on its bridge. */
  public static final String BRIDGE_IP = ".bridge_ip";

  /** The node's own address on the bridge that containers are attached to. */
  public static final String BRIDGE_ADDRESS =
      "driver." + Drivers.forGroupNetworks().name() + BRIDGE_IP;

  /** Followed by a host network's name, this gives the node's address on it. */
  public static final String HOST_NETWORK = "unique.network.host_network.";

  /** Followed by a CNI network's name, this gives {@link #READY}, or what is wrong with it. */
  public static final String CNI = "network.cni.";

  public static final String READY = "ready";

  private NodeNetworks() {}

  /** The node's address on the host network of that name, if it has that network. */
  public static Optional<String> address(NodeProfile node, String hostNetwork) {
    return hostNetwork.isEmpty() || hostNetwork.equals("default")
        ? Optional.of(node.address())
        : Optional.ofNullable(node.attributes().get(HOST_NETWORK + hostNetwork));
  }

  /** An address of the node that a container can dial. Its own loopback leads only to itself. */
  public static String reachableFromContainers(NodeProfile node, String address) {
    return address.startsWith("127.") || address.equals("::1")
        ? node.attributes().getOrDefault(BRIDGE_ADDRESS, address)
        : address;
  }
}
