package dev.steppe.jobspec.job;

import java.time.Duration;

/** When a failed allocation is replaced by a new one. */
public record Reschedule(
    @Field(min = 0, inBatch = "1", doc = "Replacements allowed in each interval.") int attempts,
    @Field(inBatch = "24h", doc = "The period in which attempts are counted.") Duration interval,
    @Field(byDefault = "30s", inBatch = "5s", doc = "The wait before the first replacement.")
        Duration delay,
    @Field(byDefault = "exponential", inBatch = "constant", doc = "How the wait grows.")
        DelayFunction delayFunction,
    @Field(byDefault = "1h", inBatch = "0s", doc = "The longest wait.") Duration maxDelay,
    @Field(byDefault = "true", inBatch = "false", doc = "Never gives up.") boolean unlimited) {

  /** Whether a failed allocation is ever replaced. */
  public boolean enabled() {
    return unlimited || (attempts > 0 && interval.isPositive());
  }

  /** How the wait grows from one attempt to the next. */
  public enum DelayFunction {
    CONSTANT,
    EXPONENTIAL,
    FIBONACCI
  }
}
