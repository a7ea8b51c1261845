package dev.steppe.core.job;

import java.time.Duration;

/** When a failed allocation is replaced by a new one. */
public record Reschedule(
    @Field(min = 0, doc = "Replacements allowed in each interval; 1 in batch jobs.") int attempts,
    @Field(doc = "The period in which attempts are counted; 24h in batch jobs.") Duration interval,
    @Field(byDefault = "30s", doc = "The wait before the first replacement; 5s in batch jobs.")
        Duration delay,
    @Field(byDefault = "exponential", doc = "How the wait grows; `constant` in batch jobs.")
        DelayFunction delayFunction,
    @Field(byDefault = "1h", doc = "The longest wait; 0s in batch jobs.") Duration maxDelay,
    @Field(byDefault = "true", doc = "Never gives up; `false` in batch jobs.") boolean unlimited) {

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
