package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How many of a job's allocations, by group, and of its child jobs are in each state.
 *
 * @param result (Steppe) for batch work that has ended by itself, {@code succeeded} or {@code
 *     failed}
 * @param nextLaunch (Steppe) of a periodic job
 */
@Wire
public record JobSummaryView(
    String jobId,
    String namespace,
    Map<String, GroupSummary> summary,
    ChildrenSummary children,
    String result,
    @Nullable Instant nextLaunch,
    long createIndex,
    long modifyIndex) {

  public JobSummaryView {
    result = Objects.requireNonNullElse(result, "");
  }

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
