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
 * How much of one resource a node's stopping allocations have promised to the successors that wait
 * for them. A promised share is never in use twice, whatever the order of exits.
 *
 * <p>An allocation records whom it waits for but not how much it takes from each, so the amounts
 * are found again as a maximum flow. Unlike a greedy split, that does not depend on the order of
 * the claims, so the placer and the check at commit always agree.
 */
final class StoppingCapacity {

  private static final class StoppingShare {
    private final UUID owner;
    private final Map<Successor, Long> promised = new LinkedHashMap<>();
    private long unpromised;

    StoppingShare(UUID owner, long amount) {
      this.owner = owner;
      this.unpromised = amount;
    }
  }

  private static final class Successor {
    private final List<StoppingShare> shares = new ArrayList<>();
  }

  /** A successor takes more from a share, and so less from the one that it was found through. */
  private record Transfer(Successor successor, StoppingShare from, @Nullable Transfer freeing) {}

  private final Resource resource;
  private final Map<UUID, StoppingShare> shares = new HashMap<>();
  private final Deque<StoppingShare> open = new ArrayDeque<>();
  private long inherited;

  StoppingCapacity(NodeClaims claims, Resource resource) {

    this.resource = resource;
    claims.stopping().forEach(this::stopped);
    if (!shares.isEmpty()) {
      claims.all().forEach(this::added);
    }
  }

  /** The most that the node's allocations can use at one time, of all that they hold. */
  long peak(long held) {
    return held - inherited;
  }

  /** Takes in a claim that has just turned to stopping. */
  void stopped(Claim claim) {
    var share = new StoppingShare(claim.allocation(), resource.of(claim.grant()));
    shares.put(share.owner, share);
    open.addFirst(share);
  }

  /** Takes in a claim that has just been added. */
  void added(Claim claim) {
    if (claim.startAfter().isEmpty()) {
      return;
    }
    var successor = new Successor();
    for (UUID id : claim.startAfter()) {
      StoppingShare share = shares.get(id);
      if (share != null) {
        successor.shares.add(share);
      }
    }
    long needed = resource.of(claim.grant());
    while (needed > 0) {
      Transfer last = findUnpromised(successor);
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
      StoppingShare share = shares.get(id);
      missing -= share == null ? 0 : share.unpromised;
    }
    for (var each = open.iterator(); missing > 0 && each.hasNext(); ) {
      StoppingShare share = each.next();
      if (share.unpromised == 0) {
        each.remove();
      } else if (awaited.add(share.owner)) {
        missing -= share.unpromised;
      }
    }
  }

  private static @Nullable Transfer findUnpromised(Successor successor) {
    Map<StoppingShare, Transfer> reached = new HashMap<>();
    Deque<Transfer> queue = new ArrayDeque<>();
    reach(successor, null, reached, queue);
    for (Transfer step = queue.poll(); step != null; step = queue.poll()) {
      if (step.from.unpromised > 0) {
        return step;
      }
      for (Successor other : step.from.promised.keySet()) {
        reach(other, step, reached, queue);
      }
    }
    return null;
  }

  private static void reach(
      Successor successor,
      @Nullable Transfer freeing,
      Map<StoppingShare, Transfer> reached,
      Deque<Transfer> queue) {
    for (StoppingShare share : successor.shares) {
      var step = new Transfer(successor, share, freeing);
      if (reached.putIfAbsent(share, step) == null) {
        queue.add(step);
      }
    }
  }

  private static long shift(Transfer last, long needed) {
    long amount = Math.min(needed, last.from.unpromised);
    for (Transfer step = last; step.freeing != null; step = step.freeing) {
      amount = Math.min(amount, step.freeing.from.promised.getOrDefault(step.successor, 0L));
    }
    last.from.unpromised -= amount;
    for (Transfer step = last; step != null; step = step.freeing) {
      promise(step.from, step.successor, amount);
      if (step.freeing != null) {
        promise(step.freeing.from, step.successor, -amount);
      }
    }
    return amount;
  }

  private static void promise(StoppingShare share, Successor successor, long amount) {
    share.promised.merge(successor, amount, (a, b) -> a + b == 0 ? null : a + b);
  }
}
