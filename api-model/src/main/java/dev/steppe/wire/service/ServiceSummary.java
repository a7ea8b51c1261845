package dev.steppe.wire.service;

import dev.steppe.wire.json.Wire;
import java.util.List;

/**
 * One line about a service of either provider.
 *
 * @param instances those that are registered, or should be now
 * @param wanted those that its jobs ask for, whether they run or not
 * @param troubled the instances that have an error, or a write that is held back
 */
@Wire
public record ServiceSummary(
    String name,
    String provider,
    List<String> jobs,
    int instances,
    int wanted,
    int passing,
    int troubled) {
  /** How many would pass if all were well. */
  public int expected() {
    return Math.max(instances, wanted);
  }
}
