package dev.steppe.wire.allocation;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.problem.ProblemView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One instance of a group on one node. Lists leave out the job, and the resources unless asked.
 *
 * @param desiredStatus {@code run} or {@code stop}
 * @param clientStatus {@code pending}, {@code running}, {@code complete}, {@code failed}, {@code
 *     lost} or {@code unknown}
 * @param job the job as the allocation runs it, derived parts included
 * @param history (Steppe) what the scheduler did to the allocation and why, oldest first
 * @param consulErrors (Steppe) why its services could not be brought in step with Consul
 * @param diagnosis (Steppe) what was wrong when it was last found unhealthy or failed
 */
@Wire
public record AllocationView(
    String id,
    String name,
    String namespace,
    String jobId,
    String jobType,
    long jobVersion,
    String taskGroup,
    String nodeId,
    String nodeName,
    String evalId,
    String desiredStatus,
    String desiredDescription,
    DesiredTransition desiredTransition,
    String clientStatus,
    String clientDescription,
    Map<String, TaskStateView> taskStates,
    String deploymentId,
    @Nullable DeploymentStatus deploymentStatus,
    String previousAllocation,
    String nextAllocation,
    @Nullable RescheduleTracker rescheduleTracker,
    @JsonInclude(NON_NULL) @Nullable JobDocument job,
    @JsonInclude(NON_NULL) @Nullable AllocatedResources allocatedResources,
    @JsonInclude(NON_NULL) @Nullable ResourceTotals resources,
    @JsonInclude(NON_NULL) @Nullable Map<String, ResourceTotals> taskResources,
    @JsonInclude(NON_NULL) @Nullable PlacementMetrics metrics,
    List<HistoryEvent> history,
    List<String> consulErrors,
    @Nullable DiagnosisView diagnosis,
    long createIndex,
    long modifyIndex,
    long createTime,
    long modifyTime) {

  /** The evidence for a verdict, and the job version that it is about. */
  @Wire
  public record DiagnosisView(Instant time, long jobVersion, List<ProblemView> problems) {}

  /** Whether a drain or an operator is moving the allocation. */
  @Wire
  public record DesiredTransition(boolean migrate, boolean noShutdownDelay) {}

  /** The allocation's part in a deployment; {@code healthy} is null until there is a verdict. */
  @Wire
  public record DeploymentStatus(@Nullable Boolean healthy, boolean canary, Instant timestamp) {}

  /** The failures in the slot that led to this allocation. */
  @Wire
  public record RescheduleTracker(List<RescheduleEvent> events) {}

  /** One replacement of a failed allocation. */
  @Wire
  public record RescheduleEvent(
      long rescheduleTime, String prevAllocId, String prevNodeId, long delay) {}

  /**
   * Something that the scheduler did.
   *
   * @param type {@code placed}, {@code updated}, {@code promoted}, {@code disconnected}, {@code
   *     reconnected} or {@code stopped}
   */
  @Wire
  public record HistoryEvent(Instant time, String type, long jobVersion, ReasonView reason) {}
}
