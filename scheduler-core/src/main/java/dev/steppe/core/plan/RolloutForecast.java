package dev.steppe.core.plan;

import java.time.Duration;
import java.util.List;

/**
 * The course of a rollout, for one group or for all.
 *
 * @param stoppedSimulating more waves follow those listed. The plan's totals are still exact, but
 *     the figures here cover only the listed waves
 * @param healthyBefore how many instances are healthy now
 * @param lowestHealthy the fewest that are healthy at any moment
 * @param peakExtra the most that is reserved at any moment, beyond what is reserved now
 * @param leastTime until the last instance is healthy, if tasks start and operators answer at once
 */
public record RolloutForecast(
    List<Wave> waves,
    boolean stoppedSimulating,
    int healthyBefore,
    int lowestHealthy,
    Footprint peakExtra,
    Duration leastTime) {

  public RolloutForecast {
    waves = List.copyOf(waves);
  }
}
