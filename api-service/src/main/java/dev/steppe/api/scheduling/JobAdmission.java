package dev.steppe.api.scheduling;

import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;

/**
 * A rule of the cluster's about what a job may ask for. It is asked when someone submits or reverts
 * to a job, and when that is planned.
 */
public interface JobAdmission {
  /** Throws a refusal unless the state's current version may run. */
  void check(JobState state, Fleet fleet);

  /** Called within the commit, once {@link #check} has passed there. */
  void admitted(Commit commit, JobState state, Fleet fleet);
}
