package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.store.Changes;
import dev.steppe.api.store.ServerLease;
import dev.steppe.api.store.Stored;
import dev.steppe.api.store.Topic;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.schedule.Context;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Loads what a decision about a job reads. */
@Component
class Situations {
  private final Jobs jobs;
  private final JobVersions versions;
  private final Deployments deployments;
  private final Allocations allocations;
  private final FleetCache fleet;
  private final ServerLease lease;
  private final Changes changes;
  private final Clock clock;

  Situations(
      Jobs jobs,
      JobVersions versions,
      Deployments deployments,
      Allocations allocations,
      FleetCache fleet,
      ServerLease lease,
      Changes changes,
      Clock clock) {
    this.jobs = jobs;
    this.versions = versions;
    this.deployments = deployments;
    this.allocations = allocations;
    this.fleet = fleet;
    this.lease = lease;
    this.changes = changes;
    this.clock = clock;
  }

  /** Call within a snapshot, or within a commit that has not yet written. */
  Situation load(JobKey key) {
    StoredJob job = jobs.find(key).orElse(null);
    return new Situation(
        key,
        job,
        job == null ? null : state(job),
        fleet.current(),
        new Context(clock.instant(), lease.watchingSince(), UUID::randomUUID),
        changes.index(Topic.CAPACITY));
  }

  private JobState state(StoredJob job) {
    Deployment deployment = deployments.latest(job).map(Stored::value).orElse(null);
    List<Allocation> all =
        allocations.ofJob(job).stream().map(StoredAllocation::allocation).toList();
    JobVersion current = job.version().value();
    JobState bare = new JobState(job.key(), current, Map.of(), deployment, all, job.memory());
    Map<Long, JobVersion> needed = new HashMap<>();
    versions
        .load(
            bare.versionsNeeded().stream()
                .filter(number -> number != current.number())
                .map(job::versionKey)
                .toList())
        .forEach((key, version) -> needed.put(key.number(), version.value()));
    return new JobState(job.key(), current, needed, deployment, all, job.memory());
  }
}
