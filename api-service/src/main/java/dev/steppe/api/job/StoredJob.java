package dev.steppe.api.job;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobMemory;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A job as it stands.
 *
 * @param incarnation tells it from an earlier job of the same name that was purged
 * @param deployment its latest deployment
 * @param blockedBy the evaluation that waits for room, if some instances found none
 * @param modifyIndex moves with every decision about the job, unlike {@link #jobModifyIndex()}
 */
public record StoredJob(
    JobKey key,
    UUID incarnation,
    Stored<JobVersion> version,
    JobState.Status status,
    JobMemory memory,
    @Nullable UUID deployment,
    @Nullable UUID blockedBy,
    @Nullable Instant nextLaunch,
    @Nullable String idempotencyToken,
    long createIndex,
    long modifyIndex) {

  public Job job() {
    return version.value().job();
  }

  /** The commit that made the current version. This is what a check-index is compared with. */
  public long jobModifyIndex() {
    return version.createIndex();
  }

  public VersionKey versionKey(long number) {
    return new VersionKey(incarnation, number);
  }
}
