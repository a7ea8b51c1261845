package dev.steppe.api.allocation;

import dev.steppe.api.job.ClientStatus;
import dev.steppe.api.job.JobViews;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Diagnosis;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Reason;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.allocation.ReasonView;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.json.WireNames;
import dev.steppe.wire.problem.ProblemView;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts allocations into Nomad's shape. One instance serves one answer. */
public final class AllocationViews {

  /** How much of an allocation an answer shows. */
  enum Detail {
    STUB,
    WITH_RESOURCES,
    WHOLE
  }

  private final Detail detail;
  private final boolean withTaskStates;
  private final Predicate<String> readsLogsIn;
  private final Map<VersionKey, JobDocument> documents = new HashMap<>();

  /** For the answer to the current caller. */
  AllocationViews(Detail detail, boolean withTaskStates) {
    this(detail, withTaskStates, Caller.current()::readsLogsIn);
  }

  private AllocationViews(Detail detail, boolean withTaskStates, Predicate<String> readsLogsIn) {
    this.readsLogsIn = readsLogsIn;
    this.detail = detail;
    this.withTaskStates = withTaskStates;
  }

  /** Each with its resources, and without the job that makes it large or what its tasks wrote. */
  public static List<AllocationView> withoutJobs(List<AssignedAllocation> allocations) {
    return allocations.stream()
        .map(new AllocationViews(Detail.WITH_RESOURCES, true, _ -> false)::of)
        .toList();
  }

  AllocationView of(AssignedAllocation assigned) {
    StoredAllocation stored = assigned.stored();
    Allocation allocation = stored.allocation();
    Intent intent = allocation.intent();
    Optional<Reason> stoppedFor = intent.reasonFor(Intent.Event.Kind.STOPPED);
    Optional<GrantView> grant =
        assigned
            .job()
            .group(allocation.group())
            .filter(_ -> detail != Detail.STUB)
            .map(group -> GrantView.of(intent.grant(), group));
    boolean whole = detail == Detail.WHOLE;
    return new AllocationView(
        allocation.id().toString(),
        allocation.name(),
        allocation.job().namespace(),
        allocation.job().id(),
        assigned.job().type().wireName(),
        intent.version(),
        allocation.group(),
        allocation.node().toString(),
        assigned.node().profile().name(),
        stored.evaluation().toString(),
        WireNames.of(intent.desired()),
        stoppedFor
            .map(Reason::describe)
            .or(() ->
                intent
                    .reasonFor(Intent.Event.Kind.PLACED)
                    .map(reason -> "placed because " + reason.describe()))
            .orElse(""),
        new AllocationView.DesiredTransition(
            stoppedFor.filter(AllocationViews::isMove).isPresent(), intent.skipShutdownDelay()),
        stored.status().wireName(),
        describe(stored),
        withTaskStates
            ? TaskStateViews.of(allocation, readsLogsIn.test(allocation.job().namespace()))
            : Map.of(),
        Objects.toString(intent.deployment(), ""),
        deploymentStatus(intent),
        Objects.toString(allocation.previous(), ""),
        Objects.toString(intent.next(), ""),
        reschedules(intent),
        whole
            ? documents.computeIfAbsent(
                stored.versionKey(), _ -> JobViews.expanded(assigned.version()))
            : null,
        grant.map(GrantView::allocated).orElse(null),
        grant.filter(_ -> whole).map(GrantView::total).orElse(null),
        grant.filter(_ -> whole).map(GrantView::byTask).orElse(null),
        whole ? PlacementMetrics.PLACED : null,
        intent.history().stream().map(AllocationViews::event).toList(),
        allocation.services().errors(),
        diagnosis(intent.diagnosis()),
        stored.createIndex(),
        stored.modifyIndex(),
        WireJson.unixNanos(allocation.createdAt()),
        WireJson.unixNanos(stored.modifiedAt()));
  }

  private AllocationView.@Nullable DiagnosisView diagnosis(@Nullable Diagnosis found) {
    return found == null
        ? null
        : new AllocationView.DiagnosisView(
            found.at(), found.version(), ProblemView.of(found.problems(), readsLogsIn));
  }

  private static boolean isMove(Reason reason) {
    return reason.kind() == Reason.Kind.NODE_DRAINING
        || reason.kind() == Reason.Kind.STOPPED_BY_OPERATOR;
  }

  // Nomad's CLI shows none of Steppe's fields, so Consul's errors are also here.
  private static String describe(StoredAllocation stored) {
    List<String> errors = stored.allocation().services().errors();
    boolean timedOut = stored.allocation().report().timedOut();
    return stored
            .allocation()
            .describeWait()
            .orElse(timedOut ? "allocation exceeded max_run_duration" : describe(stored.status()))
        + (errors.isEmpty() ? "" : "; Consul: " + String.join("; ", errors));
  }

  private static String describe(ClientStatus status) {
    return switch (status) {
      case PENDING -> "Tasks have not started yet";
      case RUNNING -> "Tasks are running";
      case COMPLETE -> "Tasks have ended";
      case FAILED -> "A task failed";
      case LOST -> "Its node is down";
      case UNKNOWN -> "Its node is disconnected";
    };
  }

  static AllocationView.@Nullable DeploymentStatus deploymentStatus(Intent intent) {
    boolean canary = intent.role() == Intent.Role.CANARY;
    Instant since = intent.health().since();
    return switch (intent.health().verdict()) {
      case UNWATCHED -> null;
      case PENDING -> new AllocationView.DeploymentStatus(null, canary, since);
      case HEALTHY -> new AllocationView.DeploymentStatus(true, canary, since);
      case UNHEALTHY -> new AllocationView.DeploymentStatus(false, canary, since);
    };
  }

  private static AllocationView.@Nullable RescheduleTracker reschedules(Intent intent) {
    List<AllocationView.RescheduleEvent> events =
        intent.reschedules().stream()
            .map(it ->
                new AllocationView.RescheduleEvent(
                    WireJson.unixNanos(it.at()),
                    it.failed().toString(),
                    it.node().toString(),
                    it.delay().toNanos()))
            .toList();
    return events.isEmpty() ? null : new AllocationView.RescheduleTracker(events);
  }

  private static AllocationView.HistoryEvent event(Intent.Event event) {
    return new AllocationView.HistoryEvent(
        event.at(), WireNames.of(event.kind()), event.version(), ReasonView.of(event.reason()));
  }
}
