package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import java.util.Collection;

/**
 * A node with the claims on it. Immutable, so it can be cached until the node or a claim changes.
 */
public final class Host {

  private final Node node;
  private final Ledger ledger;

  private Host(Node node, Ledger ledger) {
    this.node = node;
    this.ledger = ledger;
  }

  /** Takes a claim for each allocation on the node that {@link Allocation#holdsResources()}. */
  public static Host of(Node node, Collection<Claim> claims) {
    var ledger = new Ledger();
    claims.forEach(ledger::put);
    return new Host(node, ledger);
  }

  public Node node() {
    return node;
  }

  public Collection<Claim> claims() {
    return ledger.claims();
  }

  public Host withNode(Node changed) {
    return new Host(changed, ledger);
  }

  /** A host whose ledger may be changed until it is handed out. */
  Host copy() {
    return new Host(node, new Ledger(ledger));
  }

  /** To be read only: whoever wants to change it makes a copy. */
  Ledger ledger() {
    return ledger;
  }
}
