package dev.steppe.core.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How much of one resource a node's stopping allocations have promised to the heirs that wait for
 * them. A promised share is never in use twice, whatever the order of exits.
 *
 * <p>An allocation records whom it waits for but not how much it takes from each, so the amounts
 * are found again as a maximum flow. Unlike a greedy split, that does not depend on the order of
 * the claims, so the placer and the check at commit always agree.
 */
final class Handover {

  private static final class Estate {
    private final UUID owner;
    private final Map<Heir, Long> promised = new LinkedHashMap<>();
    private long unpromised;

    Estate(UUID owner, long share) {
      this.owner = owner;
      this.unpromised = share;
    }
  }

  private static final class Heir {
    private final List<Estate> estates = new ArrayList<>();
  }

  /** An heir takes more from an estate, and so less from the one that it was found through. */
  private record Step(Heir heir, Estate from, @Nullable Step freeing) {}

  private final Resource resource;
  private final Map<UUID, Estate> estates = new HashMap<>();
  private final Deque<Estate> open = new ArrayDeque<>();
  private long inherited;

  Handover(NodeClaims ledger, Resource resource) {

    this.resource = resource;
    ledger.stopping().forEach(this::stopped);
    if (!estates.isEmpty()) {
      ledger.claims().forEach(this::added);
    }
  }

  /** The most that the node's allocations can use at one time, of all that they hold. */
  long peak(long held) {
    return held - inherited;
  }

  /** Follows the ledger, in which a claim has just turned to stopping. */
  void stopped(Claim claim) {
    var estate = new Estate(claim.allocation(), resource.of(claim.grant()));
    estates.put(estate.owner, estate);
    open.addFirst(estate);
  }

  /** Follows the ledger, to which a claim has just been added. */
  void added(Claim claim) {
    if (claim.startAfter().isEmpty()) {
      return;
    }
    var heir = new Heir();
    for (UUID id : claim.startAfter()) {
      Estate estate = estates.get(id);
      if (estate != null) {
        heir.estates.add(estate);
      }
    }
    long needed = resource.of(claim.grant());
    while (needed > 0) {
      Step last = findUnpromised(heir);
      if (last == null) {
        return;
      }
      long moved = shift(last, needed);
      needed -= moved;
      inherited += moved;
    }
  }

  /**
   * Adds stopping allocations to {@code awaited}, the latest to stop first, until their unpromised
   * shares and what is free cover {@code needed}.
   */
  void cover(long needed, long held, long capacity, Set<UUID> awaited) {
    long missing = needed - (capacity - peak(held));
    for (UUID id : awaited) {
      Estate estate = estates.get(id);
      missing -= estate == null ? 0 : estate.unpromised;
    }
    for (var each = open.iterator(); missing > 0 && each.hasNext(); ) {
      Estate estate = each.next();
      if (estate.unpromised == 0) {
        each.remove();
      } else if (awaited.add(estate.owner)) {
        missing -= estate.unpromised;
      }
    }
  }

  private static @Nullable Step findUnpromised(Heir heir) {
    Map<Estate, Step> reached = new HashMap<>();
    Deque<Step> queue = new ArrayDeque<>();
    reach(heir, null, reached, queue);
    for (Step step = queue.poll(); step != null; step = queue.poll()) {
      if (step.from.unpromised > 0) {
        return step;
      }
      for (Heir other : step.from.promised.keySet()) {
        reach(other, step, reached, queue);
      }
    }
    return null;
  }

  private static void reach(
      Heir heir, @Nullable Step freeing, Map<Estate, Step> reached, Deque<Step> queue) {
    for (Estate estate : heir.estates) {
      var step = new Step(heir, estate, freeing);
      if (reached.putIfAbsent(estate, step) == null) {
        queue.add(step);
      }
    }
  }

  private static long shift(Step last, long needed) {
    long amount = Math.min(needed, last.from.unpromised);
    for (Step step = last; step.freeing != null; step = step.freeing) {
      amount = Math.min(amount, step.freeing.from.promised.getOrDefault(step.heir, 0L));
    }
    last.from.unpromised -= amount;
    for (Step step = last; step != null; step = step.freeing) {
      promise(step.from, step.heir, amount);
      if (step.freeing != null) {
        promise(step.freeing.from, step.heir, -amount);
      }
    }
    return amount;
  }

  private static void promise(Estate estate, Heir heir, long amount) {
    estate.promised.merge(heir, amount, (a, b) -> a + b == 0 ? null : a + b);
  }
}
