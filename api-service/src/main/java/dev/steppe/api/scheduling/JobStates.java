package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Loads a job's state. Call it within a snapshot or a commit. */
@Component
record JobStates(JobVersions versions, Deployments deployments, Allocations allocations) {
  JobState of(StoredJob job) {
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
