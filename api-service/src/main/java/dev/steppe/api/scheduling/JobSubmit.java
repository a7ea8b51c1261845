package dev.steppe.api.scheduling;

import dev.steppe.api.job.Submission;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.Job;
import org.jspecify.annotations.Nullable;

/**
 * A valid job to plan or run, with its options.
 *
 * @param source the text that it was written as, if the client sent it
 * @param enforceIndex the job modify index that must still hold; 0 means that the job must be new
 * @param planDigest the digest of a reviewed plan, which must still hold
 */
public record JobSubmit(
    Command.Submit command,
    @Nullable Submission source,
    @Nullable Long enforceIndex,
    @Nullable String planDigest) {

  public JobSubmit(Job job) {
    this(new Command.Submit(job), null, null, null);
  }

  public JobKey key() {
    return new JobKey(command.job().namespace(), command.job().id());
  }
}
