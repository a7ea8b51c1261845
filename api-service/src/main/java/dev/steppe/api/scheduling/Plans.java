package dev.steppe.api.scheduling;

import dev.steppe.api.job.JobPlan;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.ClusterIdentity;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.plan.PlanBasis;
import dev.steppe.core.plan.PlanResult;
import dev.steppe.core.plan.PlanToken;
import dev.steppe.core.plan.Planner;
import dev.steppe.core.plan.Warning;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Copy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Plans commands without committing them, and holds a run to the plan that was reviewed. */
@Component
class Plans {
  /** Holds the tries of one command to the plan that a digest stands for. */
  final class Review {
    private final String digest;
    private @Nullable List<Object> approved;

    private Review(String digest) {
      this.digest = digest;
    }

    /** Plans again, and refuses unless the command would do what the reviewed plan said. */
    Decision decide(JobSnapshot snapshot, ResolvedCommand resolved) {
      PlanResult planned =
          Planner.plan(
              snapshot.state(),
              resolved.command(),
              snapshot.fleet(),
              whileAwaited(snapshot),
              Map::of);
      List<String> differences = tokens.differences(digest, basis(snapshot, resolved, planned));
      if (!differences.isEmpty()) {
        throw stale(String.join(" ", differences));
      }
      approved = firstStep(snapshot, planned.outcome());
      return resolved.decided(planned.outcome());
    }

    /** Simulates nothing, and so refuses unless it begins as the last {@link #decide} did. */
    Decision decideAgain(JobSnapshot snapshot, ResolvedCommand resolved) {
      Outcome outcome = snapshot.decide(resolved.command());
      if (!firstStep(snapshot, outcome).equals(approved)) {
        throw stale("The job or the room for it changed while the plan was being checked.");
      }
      return resolved.decided(outcome);
    }
  }

  private final OutsideTags outsideTags;
  private final PlanToken tokens;
  private final Namespaces namespaces;
  private final List<JobAdmission> admissions;
  private final List<PlanCheck> checks;
  private final ApprovalGate approvals;
  private final QuotaLedger quotas;

  Plans(
      OutsideTags outsideTags,
      ClusterIdentity cluster,
      Namespaces namespaces,
      List<JobAdmission> admissions,
      List<PlanCheck> checks,
      ApprovalGate approvals,
      QuotaLedger quotas) {
    this.quotas = quotas;
    this.checks = checks;
    this.approvals = approvals;
    this.outsideTags = outsideTags;
    this.tokens = new PlanToken(cluster.planKey());
    this.namespaces = namespaces;
    this.admissions = admissions;
  }

  JobPlan plan(
      Caller reader, JobSnapshot snapshot, ResolvedCommand resolved, @Nullable String digest) {
    PlanResult planned = forecast(snapshot, resolved, digest);
    return shown(
        snapshot,
        resolved,
        planned,
        namespace -> reader.can(Capability.READ_JOB, namespace),
        approvals.objection(snapshot, resolved.decided(planned.outcome())));
  }

  /** For a proposal. */
  JobPlan planToShare(JobSnapshot snapshot, ResolvedCommand resolved, @Nullable String digest) {
    PlanResult planned = forecast(snapshot, resolved, digest);
    return shown(snapshot, resolved, planned, snapshot.key().namespace()::equals, Optional.empty());
  }

  /** Given a digest, it refuses unless this is still that plan. */
  private PlanResult forecast(
      JobSnapshot snapshot, ResolvedCommand resolved, @Nullable String digest) {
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
            state,
            resolved.command(),
            snapshot.fleet(),
            whileAwaited(snapshot),
            () -> outsideTags.of(live));
    if (resolved.decided(planned.outcome()).admitsNewJob(snapshot)) {
      admissions.forEach(admission -> admission.check(planned.outcome().state(), snapshot.fleet()));
    }
    quotas.begin().check(snapshot, resolved.decided(planned.outcome()));
    List<String> differences =
        digest == null ? List.of() : tokens.differences(digest, basis(snapshot, resolved, planned));
    if (!differences.isEmpty()) {
      throw new Refusal(Refusal.Kind.CONFLICT, String.join(" ", differences));
    }
    return planned;
  }

  private JobPlan shown(
      JobSnapshot snapshot,
      ResolvedCommand resolved,
      PlanResult planned,
      Predicate<String> readsNamespace,
      Optional<String> needsApproval) {
    List<Warning> warnings = new ArrayList<>(planned.plan().warnings());
    needsApproval.ifPresent(why -> warnings.add(new Warning(Warning.Kind.NEEDS_APPROVAL, why)));
    checks.forEach(check -> warnings.addAll(check.warningsAbout(planned.plan(), snapshot.fleet())));
    return new JobPlan(
        Copy.with(planned.plan(), Plan::warnings, warnings).shownTo(readsNamespace),
        snapshot.jobModifyIndex(),
        tokens.token(basis(snapshot, resolved, planned)),
        resolved.decided(planned.outcome()).altersJob(snapshot),
        needsApproval.isPresent());
  }

  Review review(String digest) {
    return new Review(digest);
  }

  private static PlanBasis basis(
      JobSnapshot snapshot, ResolvedCommand resolved, PlanResult planned) {
    PlanBasis basis = PlanBasis.of(planned, resolved.command(), snapshot.jobModifyIndex());
    return resolved.extras().contains(new Decision.Purge()) ? basis.withOption("purge") : basis;
  }

  /** What a decision does, without the nodes, ports and IDs that differ from try to try. */
  private static List<Object> firstStep(JobSnapshot snapshot, Outcome outcome) {
    Map<String, Integer> unplaced = new HashMap<>();
    outcome.unplaced().forEach((group, waiting) -> unplaced.put(group, waiting.count()));
    return List.of(
        snapshot.jobModifyIndex(),
        unplaced,
        outcome.actions().stream()
            .collect(
                Collectors.groupingBy(
                    action -> List.of(action.getClass(), action.allocation().group()),
                    Collectors.counting())));
  }

  private static Refusal stale(String why) {
    return new Refusal(
        Refusal.Kind.CONFLICT,
        "The plan no longer holds, so nothing was applied. %s Plan the job again, and review the new plan."
            .formatted(why));
  }

  private static DecisionContext whileAwaited(JobSnapshot snapshot) {
    return snapshot.context().withCheckpoint(ActiveRequest::checkpoint);
  }
}
