package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.util.Map;

/** How many of a job's allocations, by group, and of its child jobs are in each state. */
@Wire
public record JobSummaryView(
    String jobId,
    String namespace,
    Map<String, GroupSummary> summary,
    ChildrenSummary children,
    long createIndex,
    long modifyIndex) {

  /** One group's allocations; {@code queued} counts instances that wait for room. */
  @Wire
  public record GroupSummary(
      long queued,
      long starting,
      long running,
      long complete,
      long failed,
      long lost,
      long unknown) {}

  /** The jobs that a periodic or parameterized job launched. */
  @Wire
  public record ChildrenSummary(long pending, long running, long dead) {}
}
