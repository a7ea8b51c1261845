package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.JobMemory.Promoted;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.schedule.Moves.Seat;
import java.util.List;
import java.util.Optional;

/** Keeps one instance of a system or sysbatch group on each node that qualifies. */
final class NodeCover {

  private final WorkingState draft;
  private final Moves moves;
  private final String group;
  private final Promoted promoted;

  NodeCover(WorkingState draft, Moves moves, String group, Promoted promoted) {
    this.draft = draft;
    this.moves = moves;
    this.group = group;
    this.promoted = promoted;
  }

  void reconcile(RolloutStrategy strategy) {
    if (promoted.count() == 0) {
      return;
    }

    for (Allocation holder : draft.holders(group, Role.REGULAR)) {
      whyItMustLeave(holder).ifPresent(reason -> moves.retire(holder, reason));
    }
    if (draft.paused()) {
      return;
    }
    List<Node> uncovered = strategy.uncoveredNodes(promoted.version());
    for (Node node : uncovered) {
      moves.place(
          new Seat(group, Role.REGULAR, 0, node.id()),
          promoted.version(),
          Reason.of(Reason.Kind.NODE_QUALIFIES, node.id()));
    }
    if (uncovered.isEmpty() && draft.holders(group, Role.REGULAR).isEmpty()) {
      moves.queueForAnyNode(group, promoted.version());
    }
  }

  private Optional<Reason> whyItMustLeave(Allocation holder) {
    Node node = draft.node(holder.node()).orElse(null);
    boolean sysbatch = draft.type().runsToCompletion();
    if (node == null || (node.status() == Node.Status.DOWN && !sysbatch && !holder.live())) {
      return Optional.of(Reason.of(Reason.Kind.NODE_LOST, holder.node()));
    }
    // The record of a finished run stays, or the node would run it again.
    if (sysbatch && !holder.live() && holder.intent().version() == promoted.version()) {
      return Optional.empty();
    }
    Node.Drain drain = node.drain();
    if (drain != null && !drain.ignoreSystemJobs() && (holder.live() || !sysbatch)) {
      boolean forced = drain.forceAt() != null && draft.reached(drain.forceAt());
      if (forced || (drain.systemJobsDue() && !sysbatch)) {
        return Optional.of(Reason.of(Reason.Kind.NODE_DRAINING, node.id()));
      }
    }
    long running = holder.intent().version();
    long wanted = draft.halted() || draft.paused() ? running : promoted.version();
    return moves.stillFits(holder, wanted)
        ? Optional.empty()
        : Optional.of(draft.revision(group, running, wanted).unfit(holder));
  }
}
