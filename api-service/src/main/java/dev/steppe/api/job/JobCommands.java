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
   * job. A holder of {@code plan-job} needs no other right.
   */
  JobPlan plan(Caller caller, JobKey job, JobCommand command, Preconditions preconditions);

  /** As {@link #plan}, for others to read: it names nothing outside the job's namespace. */
  JobPlan planToShare(Caller caller, JobKey job, JobCommand command, Preconditions preconditions);

  /**
   * The same again, for anyone who may read the job.
   *
   * @throws Refusal that says what differs, unless it is the plan that the digest stands for
   */
  JobPlan planAgain(Caller caller, JobKey job, JobCommand command, String digest);
}
