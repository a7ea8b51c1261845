package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile.Capacity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One node during one decision. Placing usually needs only its totals, so new claims are entered in
 * a copy of its host's ledger only when someone asks for the ledger.
 */
final class Candidate {

  private final int position;

  private final Node node;
  private final boolean ready;
  private final Capacity capacity;
  private final NodeClaims original;

  private NodeClaims ledger;
  private List<Claim> unentered = List.of();
  private NodeUsage usage;
  private @Nullable Map<Resource, Handover> handovers;

  Candidate(NodeSnapshot host, int position, Capacity capacity) {
    this.position = position;
    this.node = host.node();
    this.ready = node.status() == Node.Status.READY;
    this.capacity = capacity;
    this.original = host.ledger();
    this.ledger = original;
    this.usage = original.usage();
  }

  Node node() {
    return node;
  }

  Capacity capacity() {
    return capacity;
  }

  int position() {
    return position;
  }

  boolean isReady() {
    return ready;
  }

  NodeUsage usage() {
    return usage;
  }

  NodeClaims ledger() {
    return unentered.isEmpty() ? ledger : ownLedger();
  }

  boolean isPortIdle(int port) {
    return !usage.mayHoldPort(port) || ledger().onPort(port).isEmpty();
  }

  /** Takes the claim of a new allocation. */
  void add(Claim claim) {

    if (unentered.isEmpty()) {
      unentered = new ArrayList<>(2);
    }
    unentered.add(claim);
    usage = usage.plus(claim, 1);
  }

  /** Changes a claim without promising anything, so that it can be put back. */
  void replace(Claim claim) {
    ownLedger().put(claim);
    usage = ledger.usage();
  }

  /** Makes final the change of a claim that was already added or replaced. */
  void confirm(Claim claim) {
    if (handovers == null) {
      return;
    }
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
    if (!usage.anyStopping()) {
      return List.of();
    }
    Set<UUID> awaited = new TreeSet<>();
    claim.ports().forEach(n -> ledger().onPort(n).forEach(c -> awaited.add(c.allocation())));
    claim.cores().forEach(n -> ledger().onCore(n).forEach(c -> awaited.add(c.allocation())));
    for (Resource resource : Resource.values()) {
      long needed = resource.of(claim.grant());
      if (usage.held(resource) + needed > resource.of(capacity())) {
        handover(resource).cover(needed, usage.held(resource), resource.of(capacity()), awaited);
      }
    }
    addWhatTheyAwait(awaited);
    return List.copyOf(awaited);
  }

  /** One that is stopped before it ever started exits at once, while its share is still in use. */
  private void addWhatTheyAwait(Set<UUID> awaited) {
    Deque<UUID> unvisited = new ArrayDeque<>(awaited);
    for (UUID id = unvisited.poll(); id != null; id = unvisited.poll()) {
      Claim claim = ledger().claim(id);
      for (UUID earlier : claim == null ? List.<UUID>of() : claim.startAfter()) {
        if (ledger().claim(earlier) != null && awaited.add(earlier)) {
          unvisited.add(earlier);
        }
      }
    }
  }

  private Handover handover(Resource resource) {
    if (handovers == null) {
      handovers = new EnumMap<>(Resource.class);
    }
    return handovers.computeIfAbsent(resource, _ -> new Handover(ledger(), resource));
  }

  private NodeClaims ownLedger() {
    if (ledger == original) {
      ledger = new NodeClaims(ledger);
    }
    unentered.forEach(ledger::put);
    unentered = List.of();
    return ledger;
  }
}
