package dev.steppe.api.server;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.cluster.MetricsBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** The metrics of each job in the namespaces whose jobs the caller may list. */
@Component
class JobMetrics implements MetricSource {
  private static final String SUMMARY = "nomad.nomad.job_summary.";

  private final Jobs jobs;
  private final JobSummaries summaries;
  private final Allocations allocations;
  private final Deployments deployments;

  JobMetrics(Jobs jobs, JobSummaries summaries, Allocations allocations, Deployments deployments) {
    this.jobs = jobs;
    this.summaries = summaries;
    this.allocations = allocations;
    this.deployments = deployments;
  }

  @Override
  public void addTo(MetricsBuilder metrics, Caller caller, String host) {
    if (!caller.canSomewhere(Capability.LIST_JOBS)) {
      return;
    }
    List<StoredJob> visible =
        caller.visible(
            jobs.list(NamespaceScope.ALL, "").toList(),
            Capability.LIST_JOBS,
            job -> job.key().namespace());
    Map<JobKey, JobSummary> counts = summaries.of(visible);
    Map<JobKey, Long> failures = deployments.failures();
    Map<JobKey, Instant> successes = jobs.lastSuccesses();
    Map<UUID, List<Allocation>> instances =
        allocations.current().stream()
            .filter(each -> each.allocation().holdsSlot())
            .collect(
                Collectors.groupingBy(
                    StoredAllocation::incarnation,
                    Collectors.mapping(StoredAllocation::allocation, Collectors.toList())));
    for (StoredJob stored : visible) {
      Job job = stored.job();
      MetricsBuilder.Series series = metrics.ofJob(job, host);
      if (job.isParent()) {
        series.gauge(
            "steppe.job.last_success.timestamp.seconds",
            successes.getOrDefault(stored.key(), Instant.EPOCH).getEpochSecond());
      } else if (!job.type().runsToCompletion()) {
        series.counter(
            "steppe.job.deployments.failed.total", failures.getOrDefault(stored.key(), 0L));
      }
      Objects.requireNonNull(counts.get(stored.key()))
          .groups()
          .forEach((name, count) ->
              addGroup(
                  series.with("task_group", name),
                  job,
                  name,
                  count,
                  instances.getOrDefault(stored.incarnation(), List.of()).stream()
                      .filter(each -> each.group().equals(name))
                      .toList()));
    }
    for (JobState.Status status : JobState.Status.values()) {
      metrics
          .labelled(Map.of("host", host))
          .gauge(
              "nomad.nomad.job_status." + status.wireName(),
              visible.stream().filter(job -> job.status() == status).count());
    }
  }

  private static void addGroup(
      MetricsBuilder.Series series,
      Job job,
      String name,
      JobSummary.Group count,
      List<Allocation> instances) {
    series
        .gauge(SUMMARY + "queued", count.queued())
        .gauge(SUMMARY + "starting", count.starting())
        .gauge(SUMMARY + "running", count.running())
        .gauge(SUMMARY + "complete", count.complete())
        .gauge(SUMMARY + "failed", count.failed())
        .gauge(SUMMARY + "lost", count.lost())
        .gauge(SUMMARY + "unknown", count.unknown())
        .gauge(
            "steppe.job.restarts",
            instances.stream()
                .flatMap(each -> each.report().tasks().values().stream())
                .mapToInt(TaskState::restarts)
                .sum());
    if (!job.type().runsToCompletion()) {
      int wanted =
          job.type().runsOnEveryNode()
              ? instances.size() + count.queued()
              : job.group(name).orElseThrow().count();
      series.gauge("steppe.job.desired", job.stop() ? 0 : wanted);
    }
  }
}
