package dev.steppe.jobspec.job;

import java.time.Duration;

/** Restarts a task whose check keeps failing. */
public record CheckRestart(
    @Field(
            min = 0,
            zeroIsUnset = true,
            doc = "Failures in a row that cause a restart; 0 never restarts.")
        int limit,
    @Field(implied = "1s", doc = "How long after a start failures are not counted.") Duration grace,
    @Field(zeroIsUnset = true, doc = "Counts a warning as healthy.") boolean ignoreWarnings) {}
