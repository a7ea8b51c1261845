package dev.steppe.wire.job;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job with its allocations and its latest deployment, in brief. */
@Wire
public record JobOverview(
    String id,
    String namespace,
    String name,
    String type,
    String nodePool,
    List<String> datacenters,
    int priority,
    long version,
    long submitTime,
    long modifyIndex,
    String parentId,
    String status,
    boolean stop,
    boolean isPack,
    int groupCountSum,
    List<AllocationBrief> allocs,
    @Nullable List<String> childStatuses,
    @Nullable DeploymentBrief latestDeployment) {

  /** Narrows the list to some jobs. */
  @Wire
  public record OverviewRequest(@Nullable List<NamespacedId> jobs, boolean includeChildren) {}

  /** A job's name in a request. */
  @Wire
  public record NamespacedId(@Nullable String id, @Nullable String namespace) {}

  /** One of its allocations. */
  @Wire
  public record AllocationBrief(
      String id,
      String group,
      String clientStatus,
      String nodeId,
      long jobVersion,
      AllocationView.@Nullable DeploymentStatus deploymentStatus) {}

  /** Its latest deployment. */
  @Wire
  public record DeploymentBrief(
      String id,
      boolean isActive,
      long jobVersion,
      String status,
      String statusDescription,
      boolean allAutoPromote,
      boolean requiresPromotion) {}
}
