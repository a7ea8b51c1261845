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
final class Migration {

  private final WorkingState draft;
  private final Moves moves;
  private final String group;
  private final Role role;

  Migration(WorkingState draft, Moves moves, String group, Role role) {
    this.draft = draft;
    this.moves = moves;
    this.group = group;
    this.role = role;
  }

  void advance(int maxParallel) {
    List<Allocation> leaving = new ArrayList<>();
    int inFlight = 0;
    for (Allocation holder : draft.holders(group, role)) {
      Node.Drain drain = draft.node(holder.node()).map(Node::drain).orElse(null);
      if (drain == null || !Slots.isAtWork(holder)) {
        inFlight += isOnItsWay(holder) ? 1 : 0;
      } else if (drain.forceAt() != null && draft.reached(drain.forceAt())) {
        move(holder);
        inFlight++;
      } else {
        leaving.add(holder);
      }
    }
    // Batch work is left to finish until the deadline.
    if (leaving.isEmpty() || draft.type().runsToCompletion()) {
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
    if (!moves.replace(holder, holder.intent().version(), reason)) {
      moves.vacate(holder, reason);
      moves.queue(holder);
    }
  }
}
