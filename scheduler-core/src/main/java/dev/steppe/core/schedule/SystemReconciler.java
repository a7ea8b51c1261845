package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.JobMemory.Promoted;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.schedule.AllocationChanges.SlotKey;
import dev.steppe.core.schedule.Disruption.Cause;
import dev.steppe.core.schedule.Disruption.Means;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps one instance of a system or sysbatch group on each node that qualifies. */
record SystemReconciler(
    WorkingState state, AllocationChanges changes, RolloutStrategy strategy, String group) {

  void reconcile() {
    Promoted promoted = strategy.promoted();
    if (promoted.count() == 0) {
      return;
    }

    for (Allocation holder : state.instances(group)) {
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
    if (uncovered.isEmpty() && state.instances(group).isEmpty()) {
      changes.queueForAnyNode(group, promoted.version());
    }
  }

  /**
   * A canary takes its node's only slot. So it is started in a turn, and if its version is never
   * promoted, it gives the slot back in one.
   */
  List<Disruption> canaryTurns() {
    List<Disruption> wanted = new ArrayList<>();
    if (state.paused() || strategy.promoted().count() == 0) {
      return wanted;
    }
    long current = state.current().number();
    if (strategy.desiredCanaries() > 0) {
      carryCanariesOver();
      Reason reason = state.diff(group, strategy.promoted().version(), current).reason();
      for (Node node : strategy.uncoveredNodes(current)) {
        if (strategy.freeTrials() > 0) {
          changes.place(new SlotKey(group, Role.CANARY, 0, node.id()), current, reason);
        }
      }
      if (strategy.freeTrials() > 0) {
        state.instances(group).stream()
            .filter(each ->
                !isCurrentCanary(each) && isWithinReach(each) && changes.stillFits(each, current))
            .forEach(each ->
                wanted.add(
                    new Disruption(
                        each,
                        Cause.CANARY,
                        Means.REPLACE,
                        reason,
                        strategy.maxParallel(),
                        current,
                        Role.CANARY)));
        if (wanted.isEmpty()) {
          changes.queueForAnyNode(group, current);
        }
      }
    }
    for (Allocation canary : state.holders(group, Role.CANARY)) {
      if (!isCurrentCanary(canary) && isWithinReach(canary)) {
        wanted.add(
            new Disruption(
                canary,
                Cause.CANARY_ENDED,
                Means.REPLACE,
                Reason.of(Reason.Kind.DEPLOYMENT_ENDED),
                strategy.maxParallel(),
                strategy.promoted().version(),
                Role.REGULAR));
      }
    }
    return wanted;
  }

  /** The canaries of a version that was overtaken carry on, if the newer one leaves them be. */
  private void carryCanariesOver() {
    for (Allocation canary : state.holders(group, Role.CANARY)) {
      strategy
          .updateFor(canary)
          .filter(step -> step.isFree() && Slots.isAtWork(canary) && strategy.freeTrials() > 0)
          .ifPresent(step -> changes.updateInPlace(canary, state.current().number(), step.diff()));
    }
  }

  private boolean isCurrentCanary(Allocation holder) {
    return strategy.desiredCanaries() > 0 && holder.intent().version() == state.current().number();
  }

  private boolean isWithinReach(Allocation holder) {
    return holder.intent().presence() != Intent.Presence.UNKNOWN
        && Slots.mayBeReplaced(state, holder);
  }

  private Optional<Reason> whyItMustLeave(Allocation holder) {
    Promoted promoted = strategy.promoted();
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
      // A CSI plugin outlasts the deadline, to unmount the volumes of what is stopped then.
      boolean isPlugin =
          !sysbatch
              && state.groupOf(holder).tasks().stream().anyMatch(task -> task.csiPlugin() != null);
      boolean forced = !isPlugin && drain.forceAt() != null && state.reached(drain.forceAt());
      if (forced || (drain.systemJobsDue() && !sysbatch)) {
        return Optional.of(Reason.of(Reason.Kind.NODE_DRAINING, node.id()));
      }
    }
    long running = holder.intent().version();
    boolean stray = holder.intent().role() == Role.CANARY && !isCurrentCanary(holder);
    long wanted =
        !stray && (state.halted() || state.paused() || isCurrentCanary(holder))
            ? running
            : promoted.version();
    return changes.stillFits(holder, wanted)
        ? Optional.empty()
        : Optional.of(state.diff(group, running, wanted).unfit(holder));
  }
}
