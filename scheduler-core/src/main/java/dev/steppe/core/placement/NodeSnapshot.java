package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import java.util.Collection;

/**
 * A node with the claims on it. Immutable, so it can be cached until the node or a claim changes.
 */
public final class NodeSnapshot {

  private final Node node;
  private final NodeClaims ledger;

  private NodeSnapshot(Node node, NodeClaims ledger) {
    this.node = node;
    this.ledger = ledger;
  }

  /** Takes a claim for each allocation on the node that {@link Allocation#holdsResources()}. */
  public static NodeSnapshot of(Node node, Collection<Claim> claims) {
    var ledger = new NodeClaims();
    claims.forEach(ledger::put);
    return new NodeSnapshot(node, ledger);
  }

  public Node node() {
    return node;
  }

  public Collection<Claim> claims() {
    return ledger.claims();
  }

  public NodeSnapshot withNode(Node changed) {
    return new NodeSnapshot(changed, ledger);
  }

  /** A host whose ledger may be changed until it is handed out. */
  NodeSnapshot copy() {
    return new NodeSnapshot(node, ledger.copy());
  }

  /** To be read only: whoever wants to change it makes a copy. */
  NodeClaims ledger() {
    return ledger;
  }
}
