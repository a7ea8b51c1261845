package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.placement.PlacementFailure;
import dev.steppe.jobspec.job.Copy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A decision: the job's new state, and what in it differs from the old.
 *
 * @param versions those that are new, or whose stability changed, in rising order
 * @param deployments those that are new or changed, oldest first
 * @param allocations those that are new, or whose intent changed
 * @param unplaced by group; the job needs an evaluation whenever room may have appeared
 * @param wakeUp when the job needs an evaluation even if nothing else happens
 * @param changed whether {@code state} differs from the state given
 */
public record Outcome(
    JobState state,
    List<JobVersion> versions,
    List<Deployment> deployments,
    List<Allocation> allocations,
    List<Action> actions,
    Map<String, Unplaced> unplaced,
    @Nullable Instant wakeUp,
    boolean changed) {

  /**
   * How many of a group's instances found no room, and why the first of them did not.
   *
   * @param preempting room is being made for them
   */
  public record Unplaced(int count, PlacementFailure failure, boolean preempting) {
    public Unplaced(int count, PlacementFailure failure) {
      this(count, failure, false);
    }

    String cause() {
      return preempting ? "Jobs of lower priority are making room." : failure.cause();
    }
  }

  public Outcome {
    versions = List.copyOf(versions);
    deployments = List.copyOf(deployments);
    allocations = List.copyOf(allocations);
    actions = List.copyOf(actions);
    unplaced = Copy.sorted(unplaced);
  }
}
