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

  private final WorkingState draft;

  FailureDetector(WorkingState draft) {
    this.draft = draft;
  }

  void take() {
    List<Allocation> returned =
        draft.allocations(
            each -> each.intent().presence() == Presence.UNKNOWN && draft.isOnReadyNode(each));
    if (!returned.isEmpty()) {
      new Reconnection(draft).settle(returned);
    }
    for (Allocation allocation :
        draft.allocations(each -> each.holdsResources() && !draft.isOnReadyNode(each)).stream()
            .sorted(Slots.IN_ORDER)
            .toList()) {
      noticeSilence(allocation);
    }
    draft.allocations(this::hasJustFailed).forEach(this::noticeFailure);
  }

  /** A service's tasks are not meant to finish, so any end that was not asked for is a failure. */
  private boolean hasJustFailed(Allocation allocation) {
    Report.Status status = allocation.report().status();
    return allocation.holdsSlot()
        && allocation.intent().vacancy() == null
        && (draft.type().runsToCompletion() ? status == Report.Status.FAILED : status.ended());
  }

  private void noticeFailure(Allocation failed) {
    Intent intent = failed.intent();
    Instant failedAt = failedAt(failed);
    Reschedule policy = draft.groupOf(failed).reschedule();
    Instant refillAt =
        policy == null || draft.type().runsOnEveryNode()
            ? null
            : Backoff.delayAfter(failedAt, intent.reschedules(), policy)
                .map(failedAt::plus)
                .orElse(null);
    if (intent.health().verdict() != Verdict.UNWATCHED) {
      intent = intent.withHealth(intent.health().judged(Verdict.UNHEALTHY, draft.now()));
    }
    Reason reason = Reason.of(Reason.Kind.FAILED, failed.node());
    draft.put(failed, intent.withVacancy(new Vacancy(reason, failedAt, refillAt)));
  }

  /** When its last task ended, as far as a node's clock can be believed. */
  private Instant failedAt(Allocation failed) {
    return failed.report().tasks().values().stream()
        .map(TaskState::finishedAt)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .filter(at -> !at.isBefore(failed.createdAt()) && !at.isAfter(draft.now()))
        .orElse(draft.now());
  }

  private void noticeSilence(Allocation allocation) {
    Node node = draft.node(allocation.node()).orElse(null);
    Disconnect policy = allocation.live() ? draft.groupOf(allocation).disconnect() : null;
    if (node == null || policy == null) {
      lose(allocation, draft.now());
    } else if (!policy.replace() || !draft.reached(node.statusSince().plus(policy.lostAfter()))) {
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
    if (policy.replace() && !draft.type().runsOnEveryNode()) {
      intent = intent.withVacancy(new Vacancy(reason, draft.now(), draft.now()));
    }
    draft.put(
        allocation,
        intent.withPresence(Presence.UNKNOWN).after(Event.Kind.DISCONNECTED, reason, draft.now()));
  }

  private void lose(Allocation allocation, Instant refillAt) {
    Allocation lost = draft.put(allocation, allocation.intent().withPresence(Presence.LOST));
    Reason reason = Reason.of(Reason.Kind.NODE_LOST, allocation.node());
    if (!lost.holdsSlot() || draft.type().runsOnEveryNode()) {
      AllocationStops.retire(draft, lost, reason);
    } else if (lost.live()) {
      AllocationStops.vacate(draft, lost, new Vacancy(reason, draft.now(), refillAt));
    }
  }
}
