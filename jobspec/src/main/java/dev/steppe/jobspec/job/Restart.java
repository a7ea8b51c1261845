package dev.steppe.jobspec.job;

import java.time.Duration;

/** When a task that has ended is started again on the same node. */
public record Restart(
    @Field(byDefault = "2", min = 0, inBatch = "3", doc = "Restarts allowed in each interval.")
        int attempts,
    @Field(byDefault = "30m", inBatch = "24h", doc = "The period in which attempts are counted.")
        Duration interval,
    @Field(byDefault = "15s", doc = "The wait before a restart.") Duration delay,
    @Field(byDefault = "fail", doc = "What happens when the attempts are used up.") Mode mode,
    @Field(doc = "Renders templates again before a restart.") boolean renderTemplates) {

  /** What happens when the attempts are used up. */
  public enum Mode {
    /** The task fails, and the scheduler may replace its allocation. */
    FAIL,
    /** The task waits for the interval to end, and starts again. */
    DELAY
  }
}
