package dev.steppe.jobspec.job;

import org.jspecify.annotations.Nullable;

/** The hours in which a task runs. */
public record Schedule(@Field(doc = "When it starts and stops.") @Nullable Cron cron) {

  /** When a scheduled task starts and stops. */
  public record Cron(
      @Field(doc = "A cron expression for the start.") String start,
      @Field(doc = "The minute and hour of the end.") String end,
      @Field(doc = "The time zone in which they are read.") String timezone) {}
}
