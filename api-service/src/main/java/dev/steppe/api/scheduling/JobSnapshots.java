package dev.steppe.api.scheduling;

import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.ServerLease;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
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
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** Loads what a decision about a job reads. */
@Component
class JobSnapshots {
  private final Jobs jobs;
  private final JobStates states;
  private final QuotaLedger quotas;
  private final FleetCache fleets;
  private final Topics topics;
  private final ServerLease lease;
  private final Clock clock;
  private final SchedulerConfig config;
  private final Commits commits;

  JobSnapshots(
      Jobs jobs,
      JobStates states,
      QuotaLedger quotas,
      FleetCache fleets,
      Topics topics,
      ServerLease lease,
      Clock clock,
      SchedulerConfig config,
      Commits commits) {
    this.config = config;
    this.commits = commits;
    this.jobs = jobs;
    this.states = states;
    this.quotas = quotas;
    this.fleets = fleets;
    this.topics = topics;
    this.lease = lease;
    this.clock = clock;
  }

  /** Call within a snapshot, or within a commit that has not yet written. */
  JobSnapshot load(JobKey key) {
    return loadAll(List.of(key)).getFirst();
  }

  /** As {@link #load}, reading once what is the same for all. */
  List<JobSnapshot> loadAll(List<JobKey> keys) {
    Fleet fleet = fleets.current();
    var context =
        new DecisionContext(clock.instant(), lease.watchingSince(), UUID::randomUUID)
            .withOthers(others());
    long capacityIndex = topics.index(Topic.CAPACITY);
    List<StoredJob> found = jobs.load(keys);
    Map<JobKey, StoredJob> stored =
        found.stream().collect(Collectors.toMap(StoredJob::key, job -> job));
    Map<JobKey, JobState> loaded = states.of(found);
    return keys.stream()
        .map(key ->
            new JobSnapshot(
                key,
                stored.get(key),
                loaded.get(key),
                fleet,
                context.withQuotas(quotas.allowances()),
                capacityIndex))
        .toList();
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
    Map<JobKey, Optional<JobState>> known = new HashMap<>();
    return new OtherJobs(
        preempting,
        jobs.preemptions(),
        key -> Optional.ofNullable(priorities.obtain().get(key)),
        key -> known.computeIfAbsent(key, this::stateNow));
  }

  private Optional<JobState> stateNow(JobKey key) {
    return commits.consistently(() -> jobs.find(key).map(states::of));
  }
}
