package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.NoOpId;
import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.schedule.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One job and the fleet at one moment: all that a decision reads.
 *
 * @param job null, like {@code state}, if there is no such job
 * @param capacityIndex the last commit after which there may have been more room
 */
record JobSnapshot(
    JobKey key,
    @Nullable StoredJob job,
    @Nullable JobState state,
    Fleet fleet,
    DecisionContext context,
    long capacityIndex) {

  Outcome decide(Command command) {
    return Scheduler.decide(state, command, fleet, context);
  }

  JobSnapshot with(Fleet other) {
    return new JobSnapshot(key, job, state, other, context, capacityIndex);
  }

  /** The answer to a request that an earlier one has already carried out. */
  CommandResult unchanged() {
    existingJob();
    return noOp(
        new Outcome(
            Objects.requireNonNull(state),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            null,
            false));
  }

  /** The answer to a decision that leaves nothing to write. */
  CommandResult noOp(Outcome outcome) {
    StoredJob stored = existingJob();
    return new CommandResult(
        key, NoOpId.of(stored), stored.jobModifyIndex(), stored.modifyIndex(), false, outcome);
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
