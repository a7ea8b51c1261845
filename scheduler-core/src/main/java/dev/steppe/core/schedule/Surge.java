package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.Reason;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Start, prove, then stop. The outgoing allocation keeps its slot until the incoming one is
 * healthy, so if that fails, the outgoing one never notices.
 */
record Surge(
    WorkingState state, AllocationChanges changes, RolloutStrategy strategy, String group) {

  static boolean isUnderWay(WorkingState state) {
    return state.promoted().keySet().stream()
        .flatMap(group -> state.holders(group, Role.INCOMING).stream())
        .anyMatch(each -> each.intent().health().verdict() != Verdict.UNHEALTHY);
  }

  /** Hands over, calls off or repairs each surge of the group. */
  void settle() {
    Map<Integer, Allocation> incoming = new TreeMap<>();
    state.holders(group, Role.INCOMING).forEach(each -> incoming.put(each.slot(), each));
    for (Allocation regular : state.holders(group, Role.REGULAR)) {
      Allocation extra = incoming.remove(regular.slot());
      if (extra != null) {
        settle(extra, state.put(regular, regular.intent().withNext(extra.id())));
      } else if (regular.outgoing()) {
        state.put(regular, regular.intent().withNext(null));
      }
    }
    // After a recovery, one may be all that its slot has.
    incoming.values().forEach(alone -> state.put(alone, alone.intent().withRole(Role.REGULAR)));
  }

  private void settle(Allocation incoming, Allocation outgoing) {
    boolean slotIsEmpty = !Slots.isAtWork(outgoing) || Slots.mustLeaveNow(state, outgoing);
    if (!runsTheRightVersion(incoming, outgoing)) {
      callOff(incoming, outgoing, Reason.Kind.DEPLOYMENT_ENDED);
    } else if (Slots.isAtWork(incoming)
        && (slotIsEmpty || (isReady(incoming) && !Slots.cannotLeaveConsul(state, outgoing)))) {
      handOver(incoming, outgoing);
    } else if (slotIsEmpty || !isStillNeeded(incoming, outgoing) || !keepGoing(incoming)) {
      callOff(incoming, outgoing, Reason.Kind.SURGE_ENDED);
    }
  }

  private boolean runsTheRightVersion(Allocation incoming, Allocation outgoing) {
    long version = incoming.intent().version();
    boolean likeForLike = state.diff(group, outgoing.intent().version(), version).isHarmless();
    if (!strategy.isRolling()) {
      return likeForLike || (!state.halted() && version == strategy.promoted().version());
    }
    // One that was begun before the rollout must not hold it up.
    return strategy
        .updateFor(incoming)
        .map(step ->
            step.isFree()
                ? Slots.isAtWork(incoming)
                : likeForLike && !incoming.createdAt().isBefore(strategy.rollingSince()))
        .orElse(true);
  }

  /** A promoted canary is ready once Consul has its regular tags. */
  private boolean isReady(Allocation incoming) {
    return incoming.healthy()
        && new HealthEvaluator(state).isUp(incoming)
        && !incoming.services().asCanary();
  }

  private boolean isStillNeeded(Allocation incoming, Allocation outgoing) {
    return switch (turnOf(incoming).kind()) {
      case NODE_DRAINING -> Slots.drainOf(state, outgoing).isPresent();
      case PREEMPTED -> state.preemptionOf(outgoing).isPresent();
      case CONFIGURATION_CHANGED -> Maintenance.reconfiguration(outgoing).isPresent();
      case RESTART_REQUESTED, REBALANCED -> outgoing.intent().upkeep().request() != null;
      default -> true;
    };
  }

  /** False if it is better begun afresh. One that crashed is retried as its group's policy says. */
  private boolean keepGoing(Allocation incoming) {
    Vacancy vacancy = incoming.intent().vacancy();
    if (Slots.isAtWork(incoming)) {
      if (Slots.drainOf(state, incoming).isPresent()) {
        return false;
      }
      Maintenance.reconfiguration(incoming)
          .ifPresent(reason -> AllocationStops.restart(state, incoming, reason));
      return true;
    }
    if (vacancy == null || vacancy.reason().kind() != Reason.Kind.FAILED) {
      return false;
    }
    if (vacancy.refillAt() == null || !state.reached(vacancy.refillAt())) {
      return true;
    }
    return changes.replace(incoming, incoming.intent().version(), vacancy.reason());
  }

  private void handOver(Allocation incoming, Allocation outgoing) {
    Reason reason = turnOf(incoming);
    changes.release(outgoing);
    Intent intent = incoming.intent().withRole(Role.REGULAR);
    Allocation regular =
        state.put(
            incoming,
            incoming.healthy() ? intent.withUpkeep(intent.upkeep().withTurn(null)) : intent);
    if (reason.kind() == Reason.Kind.PROMOTED) {
      AllocationStops.retire(state, outgoing, reason);
    } else {
      Allocation stopped =
          state.put(
              outgoing,
              AllocationStops.stopped(outgoing.intent().withHoldsSlot(false), reason, state.now()));
      state.record(new Action.HandOver(regular, stopped, reason));
    }
  }

  private void callOff(Allocation incoming, Allocation outgoing, Reason.Kind why) {
    changes.retire(incoming, Reason.of(why));
    state.put(outgoing, outgoing.intent().withNext(null));
  }

  private static Reason turnOf(Allocation incoming) {
    return Objects.requireNonNull(incoming.intent().upkeep().turn());
  }
}
