package dev.steppe.api.job;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.cluster.JobKey;

/** The one way to change a job, for the API and the dashboard alike. */
public interface JobCommands {
  /**
   * Checks the caller's permission and the preconditions, decides, and commits. A command that
   * changes nothing writes nothing.
   */
  CommandResult execute(Caller caller, JobKey job, JobCommand command, Preconditions preconditions);

  /**
   * Says what {@link #execute} would do. It refuses the same, and also those who may not read the
   * job.
   */
  JobPlan plan(Caller caller, JobKey job, JobCommand command, Preconditions preconditions);
}
