package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.NONE;

import java.util.List;

/** Launches a job on a timetable. */
public record Periodic(
    @Field(json = "Specs", doc = "Cron expressions; the job launches whenever one matches.")
        List<String> crons,
    @Field(byDefault = "UTC", doc = "The time zone in which they are read.") String timeZone,
    @Field(doc = "Skips a launch while the last one still runs.") boolean prohibitOverlap,
    @Field(byDefault = "true", doc = "Whether launches happen.") boolean enabled) {

  public Periodic {
    crons = List.copyOf(crons);
  }

  /** The older spelling, with one expression. */
  record Extras(
      @Field(json = "Spec", doc = "One cron expression, instead of `crons`.") String cron,
      @Field(
              hcl = NONE,
              byDefault = "cron",
              oneOf = {"cron"},
              doc = "The language of the expressions.")
          String specType) {}
}
