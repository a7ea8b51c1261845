package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** Asks the scheduler to look at a job again. */
@Wire
public record EvaluateRequest(@Nullable EvalOptions evalOptions) {

  /** {@code forceReschedule} replaces failed allocations now, whatever their policy says. */
  @Wire
  public record EvalOptions(boolean forceReschedule) {}
}
