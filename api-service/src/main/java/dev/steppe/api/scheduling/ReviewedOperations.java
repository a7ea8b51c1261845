package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.ScaleEvent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Carries out a scale, stop, revert or redeploy only if its plan is still the one reviewed. */
@Component
public class ReviewedOperations {
  private final Decisions decisions;
  private final Plans plans;

  ReviewedOperations(Decisions decisions, Plans plans) {
    this.decisions = decisions;
    this.plans = plans;
  }

  public Applied apply(JobKey job, Command command, String digest) {
    return decisions.take(
        job,
        situation -> {
          Job before = situation.existingJob().job();
          Outcome outcome = plans.decideAsReviewed(situation, command, digest);
          return switch (command) {
            case Command.Stop _ -> Decision.requested(outcome, Trigger.JOB_DEREGISTER, command);
            case Command.Revert _, Command.Redeploy _ ->
                Decision.requested(outcome, Trigger.JOB_REGISTER, command);
            case Command.Scale scale ->
                Decision.requested(outcome, Trigger.JOB_SCALING, command)
                    .and(scaled(before, scale));
            default ->
                throw new IllegalArgumentException(
                    command.getClass().getSimpleName() + " is not reviewed this way");
          };
        });
  }

  private static Decision.Scaled scaled(Job before, Command.Scale scale) {
    int previous = before.group(scale.group()).map(TaskGroup::count).orElse(0);
    return new Decision.Scaled(
        new ScaleEvent(scale.group(), previous, scale.count(), "", Map.of()));
  }
}
