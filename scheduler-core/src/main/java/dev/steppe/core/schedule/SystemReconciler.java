package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.JobMemory.Promoted;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.schedule.AllocationChanges.SlotKey;
import java.util.List;
import java.util.Optional;

/** Keeps one instance of a system or sysbatch group on each node that qualifies. */
record SystemReconciler(
    WorkingState state, AllocationChanges changes, String group, Promoted promoted) {

  void reconcile(RolloutStrategy strategy) {
    if (promoted.count() == 0) {
      return;
    }

    for (Allocation holder : state.holders(group, Role.REGULAR)) {
      whyItMustLeave(holder).ifPresent(reason -> changes.retire(holder, reason));
    }
    if (state.paused()) {
      return;
    }
    List<Node> uncovered = strategy.uncoveredNodes(promoted.version());
    for (Node node : uncovered) {
      changes.place(
          new SlotKey(group, Role.REGULAR, 0, node.id()),
          promoted.version(),
          Reason.of(Reason.Kind.NODE_QUALIFIES, node.id()));
    }
    if (uncovered.isEmpty() && state.holders(group, Role.REGULAR).isEmpty()) {
      changes.queueForAnyNode(group, promoted.version());
    }
  }

  private Optional<Reason> whyItMustLeave(Allocation holder) {
    Node node = state.node(holder.node()).orElse(null);
    boolean sysbatch = state.type().runsToCompletion();
    if (node == null || (node.status() == Node.Status.DOWN && !sysbatch && !holder.live())) {
      return Optional.of(Reason.of(Reason.Kind.NODE_LOST, holder.node()));
    }
    // The record of a finished run stays, or the node would run it again.
    if (sysbatch && !holder.live() && holder.intent().version() == promoted.version()) {
      return Optional.empty();
    }
    Node.Drain drain = node.drain();
    if (drain != null && !drain.ignoreSystemJobs() && (holder.live() || !sysbatch)) {
      boolean forced = drain.forceAt() != null && state.reached(drain.forceAt());
      if (forced || (drain.systemJobsDue() && !sysbatch)) {
        return Optional.of(Reason.of(Reason.Kind.NODE_DRAINING, node.id()));
      }
    }
    long running = holder.intent().version();
    long wanted = state.halted() || state.paused() ? running : promoted.version();
    return changes.stillFits(holder, wanted)
        ? Optional.empty()
        : Optional.of(state.diff(group, running, wanted).unfit(holder));
  }
}
