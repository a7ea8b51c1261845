package dev.steppe.api.job;

import dev.steppe.api.platform.error.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What must still hold for a command to be carried out. Null asks for nothing.
 *
 * @param jobModifyIndex 0 means that the job must be new
 * @param planDigest that of a reviewed {@link JobPlan}
 */
public record Preconditions(
    @Nullable Long jobModifyIndex, @Nullable Long version, @Nullable String planDigest) {
  public static final Preconditions NONE = new Preconditions(null, null, null);

  /** Nomad's clients send empty text for what they leave out. */
  public Preconditions withDigest(@Nullable String digest) {
    return new Preconditions(
        jobModifyIndex, version, digest == null || digest.isEmpty() ? null : digest);
  }

  public static Preconditions asPlanned(String digest) {
    return new Preconditions(null, null, digest);
  }

  /** Checks all but the digest, which takes a plan. */
  public void check(@Nullable StoredJob job) {
    long index = job == null ? 0 : job.jobModifyIndex();
    if (jobModifyIndex != null && jobModifyIndex != index) {
      // Nomad's clients know these refusals by how they start, and need them on one line.
      String found =
          index == 0
              ? "job does not exist"
              : jobModifyIndex == 0
                  ? "job already exists"
                  : "job exists with conflicting job modify index: " + index;
      throw new Refusal(
          Refusal.Kind.STALE_INDEX,
          "Enforcing job modify index %d: %s".formatted(jobModifyIndex, found));
    }
    if (version != null && job != null && version != job.version().value().number()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "The job is at version %d, not at version %d as expected. Nothing was reverted."
              .formatted(job.version().value().number(), version));
    }
  }
}
