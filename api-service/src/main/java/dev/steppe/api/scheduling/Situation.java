package dev.steppe.api.scheduling;

import dev.steppe.api.job.StoredJob;
import dev.steppe.api.store.Refusal;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.schedule.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * One job and the fleet at one moment: all that a decision reads.
 *
 * @param job null, like {@code state}, if there is no such job
 * @param capacityIndex the last commit after which there may have been more room
 */
record Situation(
    JobKey key,
    @Nullable StoredJob job,
    @Nullable JobState state,
    Fleet fleet,
    DecisionContext context,
    long capacityIndex) {

  Outcome decide(Command command) {
    return Scheduler.decide(state, command, fleet, context);
  }

  Outcome decideExisting(Command command) {
    existingJob();
    return decide(command);
  }

  StoredJob existingJob() {
    if (job == null) {
      throw Refusal.notFound("job");
    }
    return job;
  }

  long jobModifyIndex() {
    return job == null ? 0 : job.jobModifyIndex();
  }
}
