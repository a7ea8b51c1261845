package dev.steppe.api.job;

import java.util.Map;

/**
 * How many of a job's allocations, and of its child jobs, are in each state.
 *
 * @param result for batch work that has ended by itself, {@code succeeded} or {@code failed}; else
 *     ""
 */
public record JobSummary(Map<String, Group> groups, Children children, String result) {

  /** {@code queued} instances wait for room, and have no allocation yet. */
  public record Group(
      int queued, int starting, int running, int complete, int failed, int lost, int unknown) {}

  public record Children(int pending, int running, int dead) {}
}
