package dev.steppe.api.job;

import java.util.Map;

/** How many of a job's allocations, and of its child jobs, are in each state. */
public record JobSummary(Map<String, Group> groups, Children children) {

  /** {@code queued} instances wait for room, and have no allocation yet. */
  public record Group(
      int queued, int starting, int running, int complete, int failed, int lost, int unknown) {}

  public record Children(int pending, int running, int dead) {}
}
