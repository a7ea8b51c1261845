package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Moves a group's allocations of one role off draining nodes, as its migrate block allows. */
record Migration(WorkingState state, AllocationChanges changes, String group, Role role) {

  void advance(int maxParallel) {
    List<Allocation> leaving = new ArrayList<>();
    int inFlight = 0;
    for (Allocation holder : state.holders(group, role)) {
      Node.Drain drain = state.node(holder.node()).map(Node::drain).orElse(null);
      if (drain == null || !Slots.isAtWork(holder)) {
        inFlight += isOnItsWay(holder) ? 1 : 0;
      } else if (drain.forceAt() != null && state.reached(drain.forceAt())) {
        move(holder);
        inFlight++;
      } else {
        leaving.add(holder);
      }
    }
    // Batch work is left to finish until the deadline.
    if (leaving.isEmpty() || state.type().runsToCompletion()) {
      return;
    }
    leaving.sort(Comparator.comparing(Allocation::healthy));
    leaving.stream().limit(Math.max(0, maxParallel - inFlight)).forEach(this::move);
  }

  /** Whether its slot is out of service now, and expected back. */
  private static boolean isOnItsWay(Allocation holder) {
    Vacancy vacancy = holder.intent().vacancy();
    return vacancy != null
        ? vacancy.refillAt() != null
        : Slots.isAtWork(holder) && holder.intent().health().verdict() == Verdict.PENDING;
  }

  /** It stops even with nowhere to go, since the node must empty; its slot then holds up others. */
  private void move(Allocation holder) {
    Reason reason = Reason.of(Reason.Kind.NODE_DRAINING, holder.node());
    if (!changes.replace(holder, holder.intent().version(), reason)) {
      changes.vacate(holder, reason);
      changes.queue(holder);
    }
  }
}
