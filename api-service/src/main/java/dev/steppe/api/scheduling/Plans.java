package dev.steppe.api.scheduling;

import dev.steppe.api.job.JobPlan;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.db.ClusterIdentity;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.plan.PlanBasis;
import dev.steppe.core.plan.PlanResult;
import dev.steppe.core.plan.PlanToken;
import dev.steppe.core.plan.Planner;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Outcome;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Plans commands without committing them, and holds a run to the plan that was reviewed. */
@Component
class Plans {
  private final OutsideTags outsideTags;
  private final PlanToken tokens;
  private final Namespaces namespaces;

  Plans(OutsideTags outsideTags, ClusterIdentity cluster, Namespaces namespaces) {
    this.outsideTags = outsideTags;
    this.tokens = new PlanToken(cluster.planKey());
    this.namespaces = namespaces;
  }

  JobPlan plan(JobSnapshot snapshot, Command command) {
    // A job that is not dead keeps its namespace from being deleted.
    if (snapshot.job() == null || snapshot.job().status() == JobState.Status.DEAD) {
      namespaces.require(snapshot.key().namespace());
    }
    JobState state = snapshot.state();
    List<UUID> live =
        state == null
            ? List.of()
            : state.allocations().stream().filter(Allocation::live).map(Allocation::id).toList();
    PlanResult planned =
        Planner.plan(
            state, command, snapshot.fleet(), whileAwaited(snapshot), () -> outsideTags.of(live));
    long index = snapshot.jobModifyIndex();
    return new JobPlan(planned.plan(), index, tokens.token(PlanBasis.of(planned, command, index)));
  }

  /** Decides a command, and refuses it unless it would do what the digest's plan said. */
  Outcome decideAsReviewed(JobSnapshot snapshot, Command command, String digest) {
    PlanResult planned =
        Planner.plan(snapshot.state(), command, snapshot.fleet(), whileAwaited(snapshot), Map::of);
    List<String> differences =
        tokens.differences(digest, PlanBasis.of(planned, command, snapshot.jobModifyIndex()));
    if (!differences.isEmpty()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "The plan no longer holds, so nothing was applied. %s Plan the job again, and review the new plan."
              .formatted(String.join(" ", differences)));
    }
    return planned.outcome();
  }

  private static DecisionContext whileAwaited(JobSnapshot snapshot) {
    return snapshot.context().withCheckpoint(ActiveRequest::checkpoint);
  }
}
