package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One numbered state of a job's specification.
 *
 * @param job the job as it was submitted
 * @param expanded the job with its derived parts, such as sidecar tasks: what allocations run
 * @param stable whether a deployment of it succeeded, so that a failed one may revert to it
 */
public record JobVersion(
    long number, Job job, Job expanded, Instant submittedAt, boolean stable, Origin origin) {

  /** What made a version; {@code from} is the version that it copies, and null for a submit. */
  public record Origin(Kind kind, @Nullable Long from) {
    public static final Origin SUBMIT = new Origin(Kind.SUBMIT, null);

    public enum Kind {
      SUBMIT,
      SCALE,
      REVERT,
      AUTO_REVERT,
      REDEPLOY,
      STOP
    }
  }

  public JobVersion withStable(boolean stable) {
    return new JobVersion(number, job, expanded, submittedAt, stable, origin);
  }
}
