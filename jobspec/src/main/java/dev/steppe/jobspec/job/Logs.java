package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.REPLACE;

import org.jspecify.annotations.Nullable;

/** How a task's output is rotated. */
public record Logs(
    @Field(byDefault = "10", min = 1, doc = "Files kept for each of stdout and stderr.")
        int maxFiles,
    @Field(
            hcl = "max_file_size",
            json = "MaxFileSizeMB",
            byDefault = "10",
            min = 1,
            doc = "The size in MB at which a new file starts.")
        int maxFileSizeMb,
    @Field(effect = REPLACE, doc = "Discards the output.") boolean disabled) {

  /** The older spelling. */
  record Extras(@Field(doc = "The opposite of `disabled`.") @Nullable Boolean enabled) {}
}
