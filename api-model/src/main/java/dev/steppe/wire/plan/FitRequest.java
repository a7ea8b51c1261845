package dev.steppe.wire.plan;

import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Jobs to be placed together. Exactly one is set.
 *
 * @param jobs jobs that do not run yet
 * @param runs new or changed jobs, each rolled out after those before it
 */
@Wire
public record FitRequest(@Nullable List<JobDocument> jobs, @Nullable List<FitRun> runs) {
  /** A job to run, with the options that decide how much room it takes. */
  @Wire
  public record FitRun(
      @Nullable JobDocument job, boolean preserveCounts, boolean preserveResources) {}
}
