package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import java.util.Collection;

/**
 * A node with the claims on it. Immutable, so it can be cached until the node or a claim changes.
 */
public final class NodeSnapshot {

  private final Node node;
  private final NodeClaims nodeClaims;

  /** The claims must not be changed afterwards. */
  NodeSnapshot(Node node, NodeClaims nodeClaims) {

    this.node = node;
    this.nodeClaims = nodeClaims;
  }

  /** Takes a claim for each allocation on the node that {@link Allocation#holdsResources()}. */
  public static NodeSnapshot of(Node node, Collection<Claim> claims) {
    var nodeClaims = new NodeClaims();
    claims.forEach(nodeClaims::put);
    return new NodeSnapshot(node, nodeClaims);
  }

  public Node node() {
    return node;
  }

  public Collection<Claim> claims() {
    return nodeClaims.all();
  }

  public NodeSnapshot withNode(Node changed) {
    return new NodeSnapshot(changed, nodeClaims);
  }

  /** With claims of its own, which may be changed until it is shared. */
  NodeSnapshot copy() {
    return new NodeSnapshot(node, nodeClaims.copy());
  }

  /** To be read only: whoever wants to change it makes a copy. */
  NodeClaims nodeClaims() {
    return nodeClaims;
  }
}
