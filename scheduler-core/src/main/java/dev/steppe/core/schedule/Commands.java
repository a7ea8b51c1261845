package dev.steppe.core.schedule;

import static dev.steppe.core.schedule.RefusedException.Kind.INVALID;
import static dev.steppe.core.schedule.RefusedException.Kind.NOT_FOUND;
import static dev.steppe.core.schedule.RefusedException.Kind.WRONG_STATE;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Desired;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.core.cluster.Reason;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.Scaling;
import dev.steppe.jobspec.job.TaskGroup;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** Checks a command against the job's state, and makes the change that it asks for. */
final class Commands {

  private final WorkingState state;

  Commands(WorkingState state) {
    this.state = state;
  }

  void apply(Command command) {
    switch (command) {
      case Command.Submit submit -> submit(submit);
      case Command.Stop stop -> stop(stop);
      case Command.Scale scale -> scale(scale);
      case Command.Revert revert -> revert(revert.to());
      case Command.Redeploy _ -> redeploy();
      case Command.Restart restart -> new Requests(state).restart(restart);
      case Command.Rebalance _ -> new Requests(state).rebalance();
      case Command.CancelTurns _ -> new Requests(state).cancel();
      case Command.MarkStable mark -> state.markStable(mark.version(), mark.stable());
      case Command.Promote promote -> promote(promote);
      case Command.Pause pause ->
          DeploymentTransitions.pause(state, active(pause.deployment(), "pause"));
      case Command.Resume resume ->
          DeploymentTransitions.resume(state, active(resume.deployment(), "resume"));
      case Command.Fail fail ->
          DeploymentTransitions.failByHand(state, active(fail.deployment(), "fail"));
      case Command.SetHealth verdicts -> setHealth(verdicts);
      case Command.StopAllocation stop -> stopAllocation(stop);
      case Command.Evaluate evaluate -> evaluate(evaluate.forceReschedule());
    }
  }

  private void submit(Command.Submit submit) {
    Versions.submit(state, submit);
    refillNow(vacancy ->
        vacancy.refillAt() == null
            && (state.type() == JobType.SYSTEM
                || vacancy.reason().kind() == Reason.Kind.STOPPED_BY_OPERATOR));
  }

  private void evaluate(boolean forceReschedule) {
    if (forceReschedule) {
      refillNow(
          vacancy -> vacancy.refillAt() == null || vacancy.reason().kind() == Reason.Kind.FAILED);
    }
  }

  private void refillNow(Predicate<Vacancy> wanted) {
    AllocationStops.refillNow(
        state, holder -> Optional.ofNullable(holder.intent().vacancy()).filter(wanted).isPresent());
  }

  private void stop(Command.Stop stop) {
    Versions.stop(state);
    if (stop.noShutdownDelay()) {
      for (Allocation allocation : state.allocations(Allocation::holdsResources)) {
        state.put(allocation, allocation.intent().withSkipShutdownDelay(true));
      }
    }
  }

  private void scale(Command.Scale scale) {
    Job job = state.current().job();
    TaskGroup group =
        job.group(scale.group())
            .orElseThrow(() ->
                new RefusedException(
                    INVALID,
                    "task group \"%s\" specified for scaling does not exist in job"
                        .formatted(scale.group())));
    problemWith(scale, group)
        .ifPresent(problem -> {
          throw new RefusedException(INVALID, problem);
        });
    Versions.scale(state, group, scale.count());
  }

  private Optional<String> problemWith(Command.Scale scale, TaskGroup group) {
    int count = scale.count();
    int others =
        state.current().job().groups().stream().mapToInt(TaskGroup::count).sum() - group.count();
    int most = state.type().runsOnEveryNode() ? 1 : Limits.COUNT - others;
    Scaling bounds = scale.overridePolicy() ? null : group.scaling();
    if (count < 0 || count > most) {
      return Optional.of(
          "the count of this group of a %s job must be between 0 and %d, not %d"
              .formatted(state.type().wireName(), most, count));
    }
    if (bounds != null && count < bounds.min()) {
      return Optional.of(
          "group count was less than scaling policy minimum: %d < %d"
              .formatted(count, bounds.min()));
    }
    if (bounds != null && count > bounds.max()) {
      return Optional.of(
          "group count was greater than scaling policy maximum: %d > %d"
              .formatted(count, bounds.max()));
    }
    return state.activeDeployment().map(_ -> "job scaling blocked due to active deployment");
  }

  private void revert(JobVersion to) {
    if (to.number() == state.current().number()) {
      throw new RefusedException(WRONG_STATE, "can't revert to current version");
    }
    if (!JobEquivalence.same(to.job(), state.current().job())) {
      Versions.repeat(state, Origin.Kind.REVERT, to);
    }
  }

  private void redeploy() {
    Job job = state.current().job();
    if (job.stop()) {
      throw new RefusedException(WRONG_STATE, "can't redeploy a stopped job; run it instead");
    }
    if (job.isParent()) {
      throw new RefusedException(
          WRONG_STATE, "can't redeploy a periodic or parameterized job: it runs nothing itself");
    }
    Versions.repeat(state, Origin.Kind.REDEPLOY, state.current());
  }

  private void promote(Command.Promote promote) {
    Deployment deployment = active(promote.deployment(), "promote");
    for (String group : promote.groups()) {
      if (!deployment.groups().containsKey(group)) {
        throw new RefusedException(
            INVALID, "the deployment has no task group \"%s\"".formatted(group));
      }
    }
    List<String> waiting =
        Promotion.waiting(deployment).stream()
            .filter(group -> promote.groups().isEmpty() || promote.groups().contains(group))
            .toList();
    if (waiting.isEmpty()) {
      throw new RefusedException(WRONG_STATE, "no canaries to promote");
    }
    List<String> objections = Promotion.objections(state, deployment, waiting);
    if (!objections.isEmpty()) {
      throw new RefusedException(WRONG_STATE, String.join("; ", objections));
    }
    Promotion.promote(state, deployment, waiting);
  }

  private void setHealth(Command.SetHealth verdicts) {
    Deployment deployment = active(verdicts.deployment(), "set the health of allocations for");
    if (verdicts.healthy().isEmpty() && verdicts.unhealthy().isEmpty()) {
      throw new RefusedException(
          INVALID, "must specify at least one healthy or unhealthy allocation ID");
    }
    verdicts.healthy().forEach(id -> judge(id, Verdict.HEALTHY));
    verdicts.unhealthy().forEach(id -> judge(id, Verdict.UNHEALTHY));
    List<String> failed =
        verdicts.unhealthy().stream().map(id -> allocation(id).group()).distinct().toList();
    if (!failed.isEmpty()) {
      DeploymentTransitions.fail(
          state, deployment, DeploymentTransitions.UNHEALTHY_ALLOCATIONS, failed);
    }
  }

  private void judge(UUID id, Verdict verdict) {
    Allocation allocation = allocation(id);
    if (!state.inActiveDeployment(allocation) || !allocation.live()) {
      throw new RefusedException(
          INVALID, "allocation %s is not a live part of the deployment".formatted(id));
    }
    Intent intent = allocation.intent();
    if (intent.health().verdict() != verdict) {
      Intent noted =
          verdict == Verdict.UNHEALTHY ? Diagnoses.markedUnhealthy(state, allocation) : intent;
      state.put(
          allocation, HealthEvaluator.judged(noted, intent.health().judged(verdict, state.now())));
    }
  }

  /** A system job's instance stays stopped until the job is run again; others are replaced. */
  private void stopAllocation(Command.StopAllocation stop) {
    Allocation allocation = allocation(stop.allocation());
    if (stop.noShutdownDelay() && allocation.holdsResources()) {
      allocation = state.put(allocation, allocation.intent().withSkipShutdownDelay(true));
    }
    Reason reason = Reason.of(Reason.Kind.STOPPED_BY_OPERATOR);
    if (!allocation.holdsSlot()) {
      AllocationStops.retire(state, allocation, reason);
    } else if (allocation.intent().desired() == Desired.RUN
        && (allocation.live() || allocation.intent().vacancy() != null)) {
      Instant refillAt = state.type().runsOnEveryNode() ? null : state.now();
      AllocationStops.vacate(state, allocation, new Vacancy(reason, state.now(), refillAt));
    }
  }

  private Allocation allocation(UUID id) {
    return state
        .allocation(id)
        .orElseThrow(() -> new RefusedException(NOT_FOUND, "alloc not found"));
  }

  private Deployment active(UUID id, String verb) {
    return state
        .activeDeployment()
        .filter(deployment -> deployment.id().equals(id))
        .orElseThrow(() ->
            new RefusedException(WRONG_STATE, "can't %s terminal deployment".formatted(verb)));
  }
}
