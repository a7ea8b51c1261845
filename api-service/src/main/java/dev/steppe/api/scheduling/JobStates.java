package dev.steppe.api.scheduling;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Loads jobs' states. Call it within a snapshot or a commit. */
@Component
record JobStates(JobVersions versions, Deployments deployments, Allocations allocations) {
  JobState of(StoredJob job) {
    return Objects.requireNonNull(of(List.of(job)).get(job.key()));
  }

  /** In three statements, however many jobs there are. */
  Map<JobKey, JobState> of(List<StoredJob> jobs) {
    if (jobs.isEmpty()) {
      return Map.of();
    }
    Map<UUID, Deployment> latest =
        deployments
            .load(jobs.stream().map(StoredJob::deployment).filter(Objects::nonNull).toList())
            .stream()
            .map(Stored::value)
            .collect(toMap(Deployment::id, each -> each));
    Map<UUID, List<Allocation>> recent =
        allocations.recentOf(jobs).stream()
            .collect(
                groupingBy(
                    StoredAllocation::incarnation,
                    mapping(StoredAllocation::allocation, toList())));
    BiFunction<StoredJob, Map<Long, JobVersion>, JobState> state =
        (job, earlier) ->
            new JobState(
                job.key(),
                job.version().value(),
                earlier,
                latest.get(job.deployment()),
                recent.getOrDefault(job.incarnation(), List.of()),
                job.memory());
    Map<UUID, Map<Long, JobVersion>> earlier =
        load(
            jobs.stream()
                .flatMap(job -> earlierVersions(job, state.apply(job, Map.of())))
                .toList());
    return jobs.stream()
        .collect(
            toMap(
                StoredJob::key,
                job -> state.apply(job, earlier.getOrDefault(job.incarnation(), Map.of()))));
  }

  private static Stream<VersionKey> earlierVersions(StoredJob job, JobState state) {
    return state.versionsNeeded().stream()
        .filter(number -> number != state.current().number())
        .map(job::versionKey);
  }

  private Map<UUID, Map<Long, JobVersion>> load(List<VersionKey> keys) {
    return versions.load(keys).entrySet().stream()
        .collect(
            groupingBy(
                each -> each.getKey().incarnation(),
                toMap(each -> each.getKey().number(), each -> each.getValue().value())));
  }
}
