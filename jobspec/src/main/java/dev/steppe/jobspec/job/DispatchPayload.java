package dev.steppe.jobspec.job;

/** Where a dispatched job's payload is written. */
public record DispatchPayload(
    @Field(doc = "A path inside the task's `local` folder.") String file) {}
