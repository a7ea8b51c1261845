package dev.steppe.wire.deployment;

import dev.steppe.wire.json.Wire;
import dev.steppe.wire.problem.ProblemView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The health-gated rollout of one version of a job.
 *
 * @param status {@code running}, {@code paused}, {@code successful}, {@code failed} or {@code
 *     cancelled}
 * @param revertedJobVersion (Steppe) the stable version that its failure rolled back to, if it did
 * @param causes (Steppe) some of what was wrong when it failed
 */
@Wire
public record DeploymentView(
    String id,
    String namespace,
    String jobId,
    long jobVersion,
    String status,
    String statusDescription,
    Map<String, DeploymentGroup> taskGroups,
    @Nullable Long revertedJobVersion,
    List<ProblemView> causes,
    long createIndex,
    long modifyIndex,
    long createTime,
    long modifyTime) {

  public DeploymentView {
    causes = Objects.requireNonNullElse(causes, List.of());
  }

  /** One group's progress. */
  @Wire
  public record DeploymentGroup(
      boolean autoRevert,
      boolean autoPromote,
      boolean promoted,
      long progressDeadline,
      @Nullable Instant requireProgressBy,
      int desiredCanaries,
      List<String> placedCanaries,
      int desiredTotal,
      int placedAllocs,
      int healthyAllocs,
      int unhealthyAllocs) {}
}
