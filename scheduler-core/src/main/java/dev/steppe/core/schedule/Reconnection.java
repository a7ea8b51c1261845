package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Desired;
import dev.steppe.core.cluster.Intent.Event;
import dev.steppe.core.cluster.Intent.Presence;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.schedule.AllocationChanges.SlotKey;
import dev.steppe.jobspec.job.Disconnect;
import dev.steppe.jobspec.job.HealthCheck;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** When a disconnected allocation returns and has been replaced meanwhile, one of the two goes. */
final class Reconnection {

  private final WorkingState state;
  private final AllocationChanges changes;
  private final Map<SlotKey, UUID> holders = new HashMap<>();

  Reconnection(WorkingState state) {
    this.state = state;
    this.changes = new AllocationChanges(state);
    state.allocations(Allocation::holdsSlot).forEach(each -> holders.put(slotOf(each), each.id()));
  }

  /** Those that still hold their slots come first, so that the others are compared with them. */
  void settle(List<Allocation> returned) {
    List<Allocation> back = returned.stream().sorted(Slots.IN_ORDER).map(this::welcome).toList();
    back.stream().filter(each -> !each.holdsSlot()).forEach(this::contest);
  }

  private Allocation welcome(Allocation allocation) {
    Intent intent = allocation.intent().withPresence(Presence.PRESENT);
    if (intent.desired() == Desired.RUN) {
      intent =
          intent.withVacancy(null).after(Event.Kind.RECONNECTED, reason(allocation), state.now());
    }
    if (intent.health().verdict() == Verdict.PENDING) {
      intent = intent.withHealth(Health.pending(intent.health().cause(), state.now()));
    }
    return state.put(allocation, intent);
  }

  private void contest(Allocation original) {
    SlotKey slot = slotOf(original);
    Allocation replacement =
        Optional.ofNullable(holders.get(slot)).flatMap(state::allocation).orElse(null);
    if (replacement == null || !mayResume(original, replacement) || !wins(original, replacement)) {
      AllocationStops.retire(state, original, reason(original));
      return;
    }
    AllocationStops.retire(state, replacement, reason(original));
    state.put(original, original.intent().withHoldsSlot(true).withNext(null));
    holders.put(slot, original.id());
  }

  /** It may not bring back a version that its slot has left behind, or repeat finished work. */
  private boolean mayResume(Allocation original, Allocation replacement) {
    boolean finished = !replacement.live() && replacement.intent().vacancy() == null;
    long version = replacement.intent().version();
    if (!original.live() || finished || state.node(original.node()).map(Node::drain).isPresent()) {
      return false;
    }
    VersionDiff diff = state.diff(original.group(), original.intent().version(), version);
    return diff.isHarmless()
        && diff.forcesReplacement(original, each -> changes.stillFits(each, version)).isEmpty();
  }

  private boolean wins(Allocation original, Allocation replacement) {
    Disconnect policy = state.groupOf(original).disconnect();
    if (policy == null || !Slots.isAtWork(replacement)) {
      return true;
    }
    return switch (policy.reconcile()) {
      case KEEP_ORIGINAL -> true;
      case KEEP_REPLACEMENT -> false;
      case LONGEST_RUNNING -> !runningSince(original).isAfter(runningSince(replacement));
      case BEST_SCORE ->
          replacement.report().status() != Report.Status.RUNNING
              || changes.score(original) >= changes.score(replacement);
    };
  }

  private Instant runningSince(Allocation allocation) {
    return AllocationHealth.upSince(allocation, state.groupOf(allocation), HealthCheck.TASK_STATES)
        .orElse(Instant.MAX);
  }

  private static SlotKey slotOf(Allocation allocation) {
    return new SlotKey(allocation.group(), allocation.intent().role(), allocation.slot(), null);
  }

  private static Reason reason(Allocation returned) {
    return Reason.of(Reason.Kind.NODE_RECONNECTED, returned.node());
  }
}
