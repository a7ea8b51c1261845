package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.JobMemory.Promoted;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.schedule.AllocationChanges.SlotKey;
import dev.steppe.core.schedule.RolloutStrategy.InstanceUpdate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One pass that brings a job's allocations closer to what its groups should run. */
final class Reconciler {

  private final WorkingState state;
  private final AllocationChanges changes;

  Reconciler(WorkingState state, AllocationChanges changes) {
    this.state = state;
    this.changes = changes;
  }

  /** Stops come first, in every group, as they make room. */
  void reconcile() {
    List<Allocation> unwanted =
        state.allocations(
            each -> (each.holdsSlot() || each.live()) && whyUnwanted(each).isPresent());
    for (Allocation allocation : unwanted.stream().sorted(Slots.IN_ORDER).toList()) {
      whyUnwanted(allocation).ifPresent(reason -> changes.retire(allocation, reason));
    }
    state.promoted().forEach(this::reconcile);
  }

  private Optional<Reason> whyUnwanted(Allocation allocation) {
    Promoted promoted = state.promoted().get(allocation.group());
    if (promoted == null) {
      boolean stopped = state.current().job().stop();
      return Optional.of(Reason.of(stopped ? Reason.Kind.JOB_STOPPED : Reason.Kind.GROUP_REMOVED));
    }
    if (allocation.intent().role() == Role.CANARY) {
      return allocation.slot() < strategy(allocation.group()).desiredCanaries()
          ? Optional.empty()
          : Optional.of(Reason.of(Reason.Kind.DEPLOYMENT_ENDED));
    }
    return allocation.slot() < promoted.count()
        ? Optional.empty()
        : Optional.of(Reason.of(Reason.Kind.SCALED_DOWN));
  }

  private void reconcile(String group, Promoted promoted) {
    RolloutStrategy strategy = strategy(group);
    boolean everyNode = state.type().runsOnEveryNode();
    if (everyNode) {
      new SystemReconciler(state, changes, group, promoted).reconcile(strategy);
    } else {
      fillNewSlots(group, promoted);
    }
    if (strategy.isRolling()) {
      roll(group, strategy);
    }
    refill(group, Role.REGULAR);
    if (strategy.desiredCanaries() > 0) {
      placeCanaries(group, promoted, strategy);
      refill(group, Role.CANARY);
    }
    if (!everyNode) {
      for (Role role : Role.values()) {
        new Migration(state, changes, group, role).advance(strategy.maxParallelMigrations());
      }
    }
  }

  private void roll(String group, RolloutStrategy strategy) {
    List<InstanceUpdate> waiting = new ArrayList<>();
    for (Allocation holder : state.holders(group, Role.REGULAR)) {
      InstanceUpdate step = strategy.updateFor(holder).filter(strategy::isPossibleNow).orElse(null);
      if (step != null && strategy.needsTurn(step)) {
        waiting.add(step);
      } else if (step != null && !take(step)) {
        changes.queue(holder);
      }
    }
    long turns = waiting.isEmpty() ? 0 : strategy.freeTurns();
    if (turns > 0) {
      takeBatch(strategy.inTurnOrder(waiting), turns);
    }
  }

  private void takeBatch(List<InstanceUpdate> steps, long turns) {
    List<Allocation> blocked = new ArrayList<>();
    Set<List<Object>> withoutRoom = new HashSet<>();
    for (int i = 0; i < steps.size() && turns > 0; i++) {
      Allocation holder = steps.get(i).holder();
      // What did not fit in place of one holder will not fit in place of its twin on that node.
      List<Object> twins =
          List.of(holder.node(), holder.intent().version(), holder.holdsResources());
      if (!withoutRoom.contains(twins) && take(steps.get(i))) {
        turns--;
      } else {
        withoutRoom.add(twins);
        blocked.add(holder);
      }
    }
    blocked.stream().limit(turns).forEach(changes::queue);
  }

  /** False if the holder's replacement found no room. */
  private boolean take(InstanceUpdate step) {
    long version = state.current().number();
    if (step.replace() != null) {
      return changes.replace(step.holder(), version, step.replace());
    }
    changes.updateInPlace(step.holder(), version, step.diff());
    return true;
  }

  private void fillNewSlots(String group, Promoted promoted) {
    if (state.paused() && promoted.version() == state.current().number()) {
      return;
    }
    Reason reason = Reason.of(promoted.scaledUp() ? Reason.Kind.SCALED_UP : Reason.Kind.NEW_GROUP);
    fill(group, Role.REGULAR, promoted.count(), promoted.version(), reason);
  }

  private void fill(String group, Role role, int count, long version, Reason reason) {
    for (int slot : strategy(group).emptySlots(role, count)) {
      changes.place(new SlotKey(group, role, slot, null), version, reason);
    }
  }

  /** Like for like: whatever emptied a slot, the replacement has the same role and version. */
  private void refill(String group, Role role) {
    for (Allocation holder : state.holders(group, role)) {
      Vacancy vacancy = holder.intent().vacancy();
      if (vacancy != null
          && vacancy.refillAt() != null
          && state.reached(vacancy.refillAt())
          && Slots.mayBeReplaced(state, holder)
          && !changes.replace(holder, holder.intent().version(), vacancy.reason())) {
        changes.queue(holder);
      }
    }
  }

  /** The canaries of a version that was overtaken carry on, if the newer one leaves them be. */
  private void placeCanaries(String group, Promoted promoted, RolloutStrategy strategy) {
    for (Allocation canary : state.holders(group, Role.CANARY)) {
      InstanceUpdate step = strategy.updateFor(canary).orElse(null);
      if (step != null && step.replace() == null && Slots.isAtWork(canary)) {
        take(step);
      } else if (step != null) {
        changes.retire(canary, Reason.of(Reason.Kind.DEPLOYMENT_ENDED));
      }
    }
    if (!state.paused() && state.holders(group, Role.CANARY).size() < strategy.desiredCanaries()) {
      long version = state.current().number();
      Reason reason = state.diff(group, promoted.version(), version).reason();
      fill(group, Role.CANARY, strategy.desiredCanaries(), version, reason);
    }
  }

  private RolloutStrategy strategy(String group) {
    return new RolloutStrategy(state, changes, group);
  }
}
