package dev.steppe.api.scheduling;

import dev.steppe.api.job.JobMemo;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.overload.Visit;
import dev.steppe.api.store.ClusterIdentity;
import dev.steppe.api.store.Refusal;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.plan.PlanBasis;
import dev.steppe.core.plan.PlanResult;
import dev.steppe.core.plan.PlanToken;
import dev.steppe.core.plan.Planner;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Job;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Plans commands without committing them, and holds a run to the plan that was reviewed. */
@Component
public class Plans {

  /**
   * A plan to show.
   *
   * @param jobModifyIndex the job's index when it was planned, or 0 if it did not exist
   * @param digest what a submit presents to have this plan applied or refused
   */
  public record Reviewed(Plan plan, long jobModifyIndex, String digest) {}

  private final Decisions decisions;
  private final OutsideTags outsideTags;
  private final PlanToken seal;
  private final Namespaces namespaces;
  private final JobMemo<Job> masks = new JobMemo<>(SecretMasking::mask);
  private final JobMemo<String> digests = new JobMemo<>(JobEquivalence::digest);

  Plans(
      Decisions decisions,
      OutsideTags outsideTags,
      ClusterIdentity cluster,
      Namespaces namespaces) {
    this.namespaces = namespaces;
    this.decisions = decisions;
    this.outsideTags = outsideTags;
    this.seal = new PlanToken(cluster.planKey());
  }

  /** Plans a command, provided that the job's index is {@code enforceIndex}, if given. */
  public Reviewed plan(JobKey job, Command command, @Nullable Long enforceIndex) {
    Visit.beginPlanning();
    Situation situation = decisions.look(job);
    // A job that is not dead keeps its namespace from being deleted.
    if (situation.job() == null || situation.job().status() == JobState.Status.DEAD) {
      namespaces.require(job.namespace());
    }
    JobOperations.enforceIndex(situation, enforceIndex);
    Lineage.requireUnchanged(situation, command);
    return plan(situation, command);
  }

  /** The plan of a child job that a dispatch would launch. */
  public Plan ofLaunch(Job child) {
    Visit.beginPlanning();
    return plan(
            decisions.look(new JobKey(child.namespace(), child.id())), new Command.Submit(child))
        .plan();
  }

  private Reviewed plan(Situation situation, Command command) {
    JobState state = situation.state();
    List<UUID> live =
        state == null
            ? List.of()
            : state.allocations().stream().filter(Allocation::live).map(Allocation::id).toList();
    PlanResult planned =
        Planner.plan(
            state,
            command,
            situation.fleet(),
            whileAwaited(situation),
            () -> outsideTags.of(live),
            masks::apply);
    long index = situation.jobModifyIndex();
    boolean unchanged =
        state != null && state.current().number() == planned.outcome().state().current().number();
    PlanBasis basis =
        PlanBasis.of(planned, command, index, unchanged ? digests : JobEquivalence::digest);
    return new Reviewed(planned.plan(), index, seal.token(basis));
  }

  /** Decides a command, and refuses it unless it would do what the digest's plan said. */
  Outcome decideAsReviewed(Situation situation, Command command, String digest) {
    PlanResult planned =
        Planner.plan(
            situation.state(), command, situation.fleet(), whileAwaited(situation), Map::of);
    List<String> differences =
        seal.differences(digest, PlanBasis.of(planned, command, situation.jobModifyIndex()));
    if (!differences.isEmpty()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "The plan no longer holds, so nothing was applied. %s Plan the job again, and review the new plan."
              .formatted(String.join(" ", differences)));
    }
    return planned.outcome();
  }

  private static DecisionContext whileAwaited(Situation situation) {
    return situation.context().withCheckpoint(Visit::checkpoint);
  }
}
