package dev.steppe.wire.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;

/**
 * The figures of a rollout, if new instances turn healthy and nothing else happens meanwhile.
 *
 * @param waves how many were simulated
 * @param stoppedSimulating more waves follow; totals are exact, but these figures leave them out
 * @param lowestHealthy the fewest instances that are healthy at any moment
 * @param peakExtra the most that is reserved at any moment, beyond what is reserved now
 * @param leastTime until the last instance is healthy, if tasks start and operators answer at once
 */
@Wire
public record Forecast(
    int waves,
    boolean stoppedSimulating,
    int healthyBefore,
    int lowestHealthy,
    ExtraCapacity peakExtra,
    long leastTime) {

  /** Reserved capacity; CPU is in MHz. */
  @Wire
  public record ExtraCapacity(
      long instances,
      @JsonProperty("CPU") long cpu,
      long memoryMb,
      long diskMb,
      String description) {}
}
