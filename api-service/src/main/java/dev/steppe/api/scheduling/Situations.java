package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.store.Columns;
import dev.steppe.api.store.ServerLease;
import dev.steppe.api.store.Stamp;
import dev.steppe.api.store.StampedCache;
import dev.steppe.api.store.Stored;
import dev.steppe.api.store.Topic;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.DecisionContext;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Loads what a decision about a job reads, and keeps it until the database says that it changed.
 */
@Component
class Situations {
  private static final String GLANCE =
      """
      SELECT EXISTS (SELECT FROM job WHERE namespace = ? AND id = ?) AS job_exists,
        %1$s AS job, %1$s AS fleet, %1$s AS capacity, %2$s, %3$s\
      """
          .formatted(Stamp.INDEX, Stamp.EPOCH, ServerLease.COLUMN);

  /** One statement's answer, and so of one moment. */
  private record Glance(
      boolean jobExists, Stamp job, Stamp fleet, long capacity, Instant watchingSince) {}

  private record Known(StoredJob job, JobState state) {}

  private final JdbcClient jdbc;
  private final Jobs jobs;
  private final JobVersions versions;
  private final Deployments deployments;
  private final Allocations allocations;
  private final FleetCache fleets;
  private final Clock clock;
  private final StampedCache<JobKey, Known> cache =
      new StampedCache<>(known -> 10 + known.state().allocations().size());

  Situations(
      JdbcClient jdbc,
      Jobs jobs,
      JobVersions versions,
      Deployments deployments,
      Allocations allocations,
      FleetCache fleets,
      Clock clock) {
    this.jdbc = jdbc;
    this.jobs = jobs;
    this.versions = versions;
    this.deployments = deployments;
    this.allocations = allocations;
    this.fleets = fleets;
    this.clock = clock;
  }

  /** The situation, if one query shows that all of it is at hand. */
  Optional<Situation> ifKnown(JobKey key) {
    Glance glance = glance(key);
    Known known = glance.jobExists() ? cache.find(key, glance.job()).orElse(null) : null;
    return glance.jobExists() && known == null
        ? Optional.empty()
        : fleets.ifKnown(glance.fleet()).map(fleet -> situation(key, glance, known, fleet));
  }

  /** Call within a snapshot, or within a commit that has not yet written. */
  Situation load(JobKey key) {
    Glance glance = glance(key);
    Known known = glance.jobExists() ? cache.get(key, glance.job(), () -> read(key)) : null;
    return situation(key, glance, known, fleets.at(glance.fleet()));
  }

  private Glance glance(JobKey key) {
    return jdbc.sql(GLANCE)
        .params(
            key.namespace(),
            key.id(),
            Topic.job(key).name(),
            Topic.FLEET.name(),
            Topic.CAPACITY.name())
        .query((row, _) ->
            new Glance(
                row.getBoolean("job_exists"),
                Stamp.of(row, "job"),
                Stamp.of(row, "fleet"),
                row.getLong("capacity"),
                Columns.instant(row, "watching_since")))
        .single();
  }

  private Situation situation(JobKey key, Glance glance, @Nullable Known known, Fleet fleet) {
    return new Situation(
        key,
        known == null ? null : known.job(),
        known == null ? null : known.state(),
        fleet,
        new DecisionContext(clock.instant(), glance.watchingSince(), UUID::randomUUID),
        glance.capacity());
  }

  private Known read(JobKey key) {
    StoredJob job = jobs.get(key);
    return new Known(job, state(job));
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
