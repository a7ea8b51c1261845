package dev.steppe.core.plan;

import dev.steppe.core.placement.PlacementFailure;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.text.Plurals;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One group's part of a plan.
 *
 * @param changes the changed fields that bear on the group, each with its effect
 * @param affected the existing allocations that are updated, replaced or stopped
 * @param shortfall present if the group would not get all of its instances
 */
public record GroupPlan(
    String name,
    List<Change> changes,
    Totals totals,
    RolloutForecast rollout,
    List<UUID> affected,
    @Nullable Shortfall shortfall) {

  /**
   * Instances that would find no node.
   *
   * @param wave the wave that could not be filled; one past the last if nothing of it starts
   * @param instances how many would be waiting for room when the rollout stalls
   */
  public record Shortfall(int wave, int instances, PlacementFailure failure) {
    public String describe() {
      return "%s would find no node in wave %d: %s"
          .formatted(Plurals.count(instances, "instance"), wave, failure.summary());
    }
  }

  public GroupPlan {
    changes = List.copyOf(changes);
    affected = List.copyOf(affected);
  }
}
