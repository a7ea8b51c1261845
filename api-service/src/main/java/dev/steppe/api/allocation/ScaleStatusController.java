package dev.steppe.api.allocation;

import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.ScaleEvent;
import dev.steppe.api.job.ScaleEvents;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Report;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.job.ScaleStatus;
import dev.steppe.wire.json.WireJson;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Works out how far each group of a job is from its count. */
@RestController
@Tag(name = "Jobs")
class ScaleStatusController {

  private final Allocations allocations;
  private final ScaleEvents scaleEvents;
  private final Jobs jobs;
  private final BlockingReads reads;

  ScaleStatusController(
      Allocations allocations, ScaleEvents scaleEvents, Jobs jobs, BlockingReads reads) {
    this.allocations = allocations;
    this.scaleEvents = scaleEvents;
    this.jobs = jobs;
    this.reads = reads;
  }

  @Operation(summary = "Read each group's count, instances and latest scales")
  @Allow(with = {Capability.READ_JOB_SCALING, Capability.READ_JOB})
  @GetMapping("/v1/job/{id}/scale")
  ResponseEntity<ScaleStatus> getJobScale(@PathVariable String id, ReadQuery query) {
    JobKey key = query.scope().job(id);
    return reads.answer(query, Topic.job(key), () -> of(jobs.get(key)));
  }

  private ScaleStatus of(StoredJob job) {
    Map<String, List<Allocation>> live =
        allocations.currentOf(job).stream()
            .map(StoredAllocation::allocation)
            .filter(Allocation::live)
            .collect(Collectors.groupingBy(Allocation::group));
    Map<String, List<Stored<ScaleEvent>>> events =
        scaleEvents.of(job).stream().collect(Collectors.groupingBy(event -> event.value().group()));
    Map<String, ScaleStatus.GroupScale> groups = new LinkedHashMap<>();
    for (TaskGroup group : job.job().groups()) {
      groups.put(
          group.name(),
          of(
              group,
              live.getOrDefault(group.name(), List.of()),
              events.getOrDefault(group.name(), List.of())));
    }
    return new ScaleStatus(
        job.key().id(),
        job.key().namespace(),
        job.job().stop(),
        job.createIndex(),
        job.jobModifyIndex(),
        groups);
  }

  private static ScaleStatus.GroupScale of(
      TaskGroup group, List<Allocation> live, List<Stored<ScaleEvent>> events) {
    return new ScaleStatus.GroupScale(
        group.count(),
        live.size(),
        live.stream().filter(it -> it.report().status() == Report.Status.RUNNING).count(),
        live.stream().filter(Allocation::healthy).count(),
        live.stream()
            .filter(it -> it.intent().health().verdict() == Health.Verdict.UNHEALTHY)
            .count(),
        events.stream().map(ScaleStatusController::of).toList());
  }

  private static ScaleStatus.ScaleEventView of(Stored<ScaleEvent> stored) {
    ScaleEvent event = stored.value();
    return new ScaleStatus.ScaleEventView(
        event.previousCount(),
        event.count(),
        event.error(),
        event.message(),
        event.meta(),
        WireJson.unixNanos(stored.createdAt()),
        stored.createIndex());
  }
}
