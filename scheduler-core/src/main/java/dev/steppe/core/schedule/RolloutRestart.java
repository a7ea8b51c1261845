package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import java.util.List;
import java.util.Map;

/** Begins the rollout of a job's current version anew, for a job whose deployment was lost. */
public final class RolloutRestart {
  private RolloutRestart() {}

  /** Starts and stops nothing. The instances that have the version already take part. */
  public static Outcome of(JobState job, Fleet fleet, DecisionContext context) {
    WorkingState state = WorkingState.of(job, fleet, context);
    DeploymentTransitions.begin(state);
    state
        .activeDeployment()
        .ifPresent(deployment -> {
          for (Allocation holder :
              state.allocations(each ->
                  each.holdsSlot()
                      && each.intent().version() == deployment.version()
                      && deployment.groups().containsKey(each.group()))) {
            state.put(holder, holder.intent().withDeployment(deployment.id()));
          }
        });
    return state.outcome(Map.of(), List.of(), true);
  }
}
