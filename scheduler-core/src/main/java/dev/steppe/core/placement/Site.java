package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile.Capacity;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** One node during one decision. It reads its host's ledger until the first change. */
final class Site {

  private final Host host;
  private final int position;
  private final Map<Resource, Handover> handovers = new EnumMap<>(Resource.class);
  private Ledger ledger;

  Site(Host host, int position) {
    this.host = host;
    this.position = position;
    this.ledger = host.ledger();
  }

  Node node() {
    return host.node();
  }

  Capacity capacity() {
    return node().profile().capacity();
  }

  int position() {
    return position;
  }

  Ledger ledger() {
    return ledger;
  }

  /** Puts a claim in the ledger without promising anything, so that it can be put back. */
  void put(Claim claim) {
    ownLedger().put(claim);
  }

  void remove(UUID allocation) {
    ownLedger().remove(allocation);
    handovers.clear();
  }

  /** Makes final the change of a claim that was already {@link #put}. */
  void confirm(Claim claim) {
    for (Handover handover : handovers.values()) {
      if (claim.stopping()) {
        handover.stopped(claim);
      } else {
        handover.added(claim);
      }
    }
  }

  /** The stopping allocations that must exit before a claim not yet in the ledger may start. */
  List<UUID> mustExitBefore(Claim claim) {
    if (!ledger.hasStopping()) {
      return List.of();
    }
    Set<UUID> awaited = new TreeSet<>();
    claim.ports().forEach(n -> ledger.ports().of(n).forEach(c -> awaited.add(c.allocation())));
    claim.cores().forEach(n -> ledger.cores().of(n).forEach(c -> awaited.add(c.allocation())));
    for (Resource resource : Resource.values()) {
      long needed = resource.of(claim.grant());
      if (ledger.held(resource) + needed > resource.of(capacity())) {
        handovers
            .computeIfAbsent(resource, _ -> new Handover(ownLedger(), resource))
            .cover(needed, resource.of(capacity()), awaited);
      }
    }
    addWhatTheyAwait(awaited);
    return List.copyOf(awaited);
  }

  /** One that is stopped before it ever started exits at once, while its share is still in use. */
  private void addWhatTheyAwait(Set<UUID> awaited) {
    Deque<UUID> unvisited = new ArrayDeque<>(awaited);
    for (UUID id = unvisited.poll(); id != null; id = unvisited.poll()) {
      Claim claim = ledger.claim(id);
      for (UUID earlier : claim == null ? List.<UUID>of() : claim.startAfter()) {
        if (ledger.claim(earlier) != null && awaited.add(earlier)) {
          unvisited.add(earlier);
        }
      }
    }
  }

  private Ledger ownLedger() {
    if (ledger == host.ledger()) {
      ledger = new Ledger(ledger);
    }
    return ledger;
  }
}
