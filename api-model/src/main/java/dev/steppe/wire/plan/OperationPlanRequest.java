package dev.steppe.wire.plan;

import dev.steppe.wire.job.JobRestartRequest;
import dev.steppe.wire.job.RebalanceRequest;
import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operation on an existing job to plan. Exactly one is set. */
@Wire
public record OperationPlanRequest(
    @Nullable ScaleOperation scale,
    @Nullable StopOperation stop,
    @Nullable RevertOperation revert,
    @Nullable RedeployOperation redeploy,
    @Nullable DispatchOperation dispatch,
    @Nullable JobRestartRequest restart,
    @Nullable RebalanceRequest rebalance) {

  public static OperationPlanRequest of(ScaleOperation scale) {
    return new OperationPlanRequest(scale, null, null, null, null, null, null);
  }

  public static OperationPlanRequest of(StopOperation stop) {
    return new OperationPlanRequest(null, stop, null, null, null, null, null);
  }

  public static OperationPlanRequest of(RevertOperation revert) {
    return new OperationPlanRequest(null, null, revert, null, null, null, null);
  }

  public static OperationPlanRequest of(RedeployOperation redeploy) {
    return new OperationPlanRequest(null, null, null, redeploy, null, null, null);
  }

  /** Setting the count of one group. */
  @Wire
  public record ScaleOperation(
      @Nullable String group, @Nullable Integer count, boolean policyOverride) {}

  /** Stopping the job. */
  @Wire
  public record StopOperation(boolean noShutdownDelay, boolean purge) {}

  /** Making an earlier version the newest. */
  @Wire
  public record RevertOperation(@Nullable Long jobVersion) {}

  /** Replacing every instance, though the job has not changed. */
  @Wire
  public record RedeployOperation() {}

  /** Launching a child of a parameterized job. */
  @Wire
  public record DispatchOperation(
      @Nullable Map<String, String> meta, @Nullable String payload, int priority) {}
}
