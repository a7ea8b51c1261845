package dev.steppe.wire.proposal;

import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.job.Submission;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.plan.OperationPlanRequest;
import org.jspecify.annotations.Nullable;

/**
 * A change to review. Exactly one of the job and the four operations is set.
 *
 * @param jobId the job that an operation is about
 * @param jobModifyIndex refuse unless the job's is this; 0 means a new job
 * @param planDigest refuse with 409 unless planning gives this digest
 */
@Wire
public record ProposeRequest(
    @Nullable String message,
    @Nullable JobDocument job,
    @Nullable Submission submission,
    boolean preserveCounts,
    boolean preserveResources,
    @Nullable String jobId,
    OperationPlanRequest.@Nullable ScaleOperation scale,
    OperationPlanRequest.@Nullable StopOperation stop,
    OperationPlanRequest.@Nullable RevertOperation revert,
    OperationPlanRequest.@Nullable RedeployOperation redeploy,
    @Nullable Long jobModifyIndex,
    @Nullable String planDigest) {

  public static ProposeRequest of(String message, RegisterRequest run) {
    return new ProposeRequest(
        message,
        run.job(),
        run.submission(),
        run.preserveCounts(),
        run.preserveResources(),
        null,
        null,
        null,
        null,
        null,
        run.enforceIndex() ? run.jobModifyIndex() : null,
        run.planDigest());
  }

  public static ProposeRequest of(
      String message, String job, OperationPlanRequest operation, @Nullable Long jobModifyIndex) {
    return new ProposeRequest(
        message,
        null,
        null,
        false,
        false,
        job,
        operation.scale(),
        operation.stop(),
        operation.revert(),
        operation.redeploy(),
        jobModifyIndex,
        null);
  }
}
