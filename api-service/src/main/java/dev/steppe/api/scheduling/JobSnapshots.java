package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.ServerLease;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.OtherJobs;
import dev.steppe.jobspec.job.JobType;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.function.SingletonSupplier;

/** Loads what a decision about a job reads. */
@Component
class JobSnapshots {
  private final Jobs jobs;
  private final JobVersions versions;
  private final Deployments deployments;
  private final Allocations allocations;
  private final FleetCache fleets;
  private final Topics topics;
  private final ServerLease lease;
  private final Clock clock;
  private final SchedulerConfig config;
  private final Commits commits;

  JobSnapshots(
      Jobs jobs,
      JobVersions versions,
      Deployments deployments,
      Allocations allocations,
      FleetCache fleets,
      Topics topics,
      ServerLease lease,
      Clock clock,
      SchedulerConfig config,
      Commits commits) {
    this.config = config;
    this.commits = commits;
    this.jobs = jobs;
    this.versions = versions;
    this.deployments = deployments;
    this.allocations = allocations;
    this.fleets = fleets;
    this.topics = topics;
    this.lease = lease;
    this.clock = clock;
  }

  /** Call within a snapshot, or within a commit that has not yet written. */
  JobSnapshot load(JobKey key) {
    StoredJob job = jobs.find(key).orElse(null);
    return new JobSnapshot(
        key,
        job,
        job == null ? null : state(job),
        fleets.current(),
        new DecisionContext(clock.instant(), lease.watchingSince(), UUID::randomUUID)
            .withOthers(others()),
        topics.index(Topic.CAPACITY));
  }

  /**
   * Few decisions need priorities or states, so those are read later, once, and as they are then.
   */
  private OtherJobs others() {
    Set<JobType> preempting = config.read().preempting();
    if (preempting.isEmpty()) {
      return OtherJobs.UNSEEN;
    }
    var priorities = SingletonSupplier.of(jobs::priorities);
    Map<JobKey, Optional<JobState>> states = new HashMap<>();
    return new OtherJobs(
        preempting,
        jobs.preemptions(),
        key -> Optional.ofNullable(priorities.obtain().get(key)),
        key -> states.computeIfAbsent(key, this::stateNow));
  }

  private Optional<JobState> stateNow(JobKey key) {
    Supplier<Optional<JobState>> read = () -> jobs.find(key).map(this::state);
    return TransactionSynchronizationManager.isActualTransactionActive()
        ? read.get()
        : commits.snapshot(read);
  }

  private JobState state(StoredJob job) {
    Deployment deployment = deployments.latest(job).map(Stored::value).orElse(null);
    List<Allocation> all =
        allocations.recentOf(job).stream().map(StoredAllocation::allocation).toList();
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
