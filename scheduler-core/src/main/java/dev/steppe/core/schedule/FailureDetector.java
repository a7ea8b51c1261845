package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Event;
import dev.steppe.core.cluster.Intent.Presence;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.jobspec.job.Disconnect;
import dev.steppe.jobspec.job.Reschedule;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Notices which allocations have failed, gone silent, been lost or come back. */
final class FailureDetector {

  private final WorkingState state;

  FailureDetector(WorkingState state) {
    this.state = state;
  }

  void detect() {
    List<Allocation> returned =
        state.allocations(
            each -> each.intent().presence() == Presence.UNKNOWN && state.isOnReadyNode(each));
    if (!returned.isEmpty()) {
      new Reconnection(state).settle(returned);
    }
    for (Allocation allocation :
        state.allocations(each -> each.holdsResources() && !state.isOnReadyNode(each)).stream()
            .sorted(Slots.IN_ORDER)
            .toList()) {
      noticeSilence(allocation);
    }
    state.allocations(this::hasJustFailed).forEach(this::noticeFailure);
  }

  /** A service's tasks are not meant to finish, so any end that was not asked for is a failure. */
  private boolean hasJustFailed(Allocation allocation) {
    Report.Status status = allocation.report().status();
    return allocation.holdsSlot()
        && allocation.intent().vacancy() == null
        && (state.type().runsToCompletion() ? status == Report.Status.FAILED : status.ended());
  }

  private void noticeFailure(Allocation failed) {
    Intent intent = Diagnoses.diagnosed(state, failed);
    Instant failedAt = failedAt(failed);
    Reschedule policy = state.groupOf(failed).reschedule();
    Instant refillAt =
        policy == null || state.type().runsOnEveryNode()
            ? null
            : RescheduleBackoff.delayAfter(failedAt, intent.reschedules(), policy)
                .map(failedAt::plus)
                .orElse(null);
    if (intent.health().verdict() != Verdict.UNWATCHED) {
      intent = intent.withHealth(intent.health().judged(Verdict.UNHEALTHY, state.now()));
    }
    Reason reason = Reason.of(Reason.Kind.FAILED, failed.node());
    state.put(failed, intent.withVacancy(new Vacancy(reason, failedAt, refillAt)));
  }

  /** When its last task ended, as far as a node's clock can be believed. */
  private Instant failedAt(Allocation failed) {
    return failed.report().tasks().values().stream()
        .map(TaskState::finishedAt)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .filter(at -> !at.isBefore(failed.createdAt()) && !at.isAfter(state.now()))
        .orElse(state.now());
  }

  private void noticeSilence(Allocation allocation) {
    Node node = state.node(allocation.node()).orElse(null);
    Disconnect policy = allocation.live() ? state.groupOf(allocation).disconnect() : null;
    if (node == null || policy == null) {
      lose(allocation, state.now());
    } else if (!policy.replace() || !state.reached(node.statusSince().plus(policy.lostAfter()))) {
      disconnect(allocation, policy);
    } else {
      // Until then the node may still be running it, and the group has asked for no overlap.
      lose(allocation, node.statusSince().plus(policy.stopOnClientAfter()));
    }
  }

  private void disconnect(Allocation allocation, Disconnect policy) {
    Intent intent = allocation.intent();
    if (intent.presence() == Presence.UNKNOWN) {
      return;
    }
    Reason reason = Reason.of(Reason.Kind.NODE_DISCONNECTED, allocation.node());
    if (policy.replace() && !state.type().runsOnEveryNode()) {
      intent = intent.withVacancy(new Vacancy(reason, state.now(), state.now()));
    }
    state.put(
        allocation,
        intent.withPresence(Presence.UNKNOWN).after(Event.Kind.DISCONNECTED, reason, state.now()));
  }

  private void lose(Allocation allocation, Instant refillAt) {
    Allocation lost = state.put(allocation, allocation.intent().withPresence(Presence.LOST));
    Reason reason = Reason.of(Reason.Kind.NODE_LOST, allocation.node());
    if (!lost.holdsSlot() || state.type().runsOnEveryNode()) {
      AllocationStops.retire(state, lost, reason);
    } else if (lost.live()) {
      AllocationStops.vacate(state, lost, new Vacancy(reason, state.now(), refillAt));
    }
  }
}
