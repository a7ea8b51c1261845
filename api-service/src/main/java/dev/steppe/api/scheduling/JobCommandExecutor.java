package dev.steppe.api.scheduling;

import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.JobPlan;
import dev.steppe.api.job.JobSource;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.job.ScaleEvent;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.periodic.PeriodicSchedule;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.Job;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Takes a caller's command through permission, preconditions, the scheduler and the commit. */
@Component
class JobCommandExecutor implements JobCommands {

  /** The job that a command is decided on, which for a launch is the child. */
  private record Target(JobKey job, Function<JobSnapshot, ResolvedCommand> resolve) {
    Target with(Decision.Extra extra) {
      return new Target(job, resolve.andThen(resolved -> resolved.with(extra)));
    }
  }

  private final Decisions decisions;
  private final Plans plans;
  private final Jobs jobs;
  private final JobVersions versions;
  private final ChildJobRules children;
  private final Namespaces namespaces;
  private final Clock clock;

  JobCommandExecutor(
      Decisions decisions,
      Plans plans,
      Jobs jobs,
      JobVersions versions,
      ChildJobRules children,
      Namespaces namespaces,
      Clock clock) {
    this.namespaces = namespaces;
    this.children = children;
    this.decisions = decisions;
    this.plans = plans;
    this.jobs = jobs;
    this.versions = versions;
    this.clock = clock;
  }

  @Override
  public CommandResult execute(
      Caller caller, JobKey job, JobCommand command, Preconditions preconditions) {
    Target target = target(caller, job, command, preconditions);
    String digest = preconditions.planDigest();
    try {
      if (command instanceof JobCommand.DispatchChild dispatch) {
        children.refuseRepeat(job, dispatch.idempotencyToken());
      }
      if (digest == null) {
        return decisions.take(
            caller,
            target.job(),
            snapshot -> {
              ResolvedCommand resolved = target.resolve().apply(snapshot);
              return resolved.decided(snapshot.decide(resolved.command()));
            });
      }
      ActiveRequest.beginPlanning();
      Plans.Review review = plans.review(digest);
      return decisions.take(
          caller,
          target.job(),
          snapshot -> review.decide(snapshot, target.resolve().apply(snapshot)),
          snapshot -> review.decideAgain(snapshot, target.resolve().apply(snapshot)));
    } catch (ChildJobRules.AlreadyLaunched repeat) {
      return decisions.look(repeat.child()).unchanged();
    }
  }

  @Override
  public JobPlan plan(Caller caller, JobKey job, JobCommand command, Preconditions preconditions) {
    Caller actor = caller.can(Capability.PLAN_JOB, job.namespace()) ? Caller.UNRESTRICTED : caller;
    return plan(
        actor,
        target(actor, job, command, preconditions),
        (snapshot, resolved) -> plans.plan(caller, snapshot, resolved, preconditions.planDigest()));
  }

  @Override
  public JobPlan planToShare(
      Caller caller, JobKey job, JobCommand command, Preconditions preconditions) {
    return plan(
        caller,
        target(caller, job, command, preconditions),
        (snapshot, resolved) -> plans.planToShare(snapshot, resolved, preconditions.planDigest()));
  }

  @Override
  public JobPlan planAgain(Caller caller, JobKey job, JobCommand command, String digest) {
    // Its author's rights were checked when it was first planned.
    return plan(
        caller,
        target(Caller.UNRESTRICTED, job, command, Preconditions.NONE),
        (snapshot, resolved) -> plans.planToShare(snapshot, resolved, digest));
  }

  private JobPlan plan(
      Caller reader, Target target, BiFunction<JobSnapshot, ResolvedCommand, JobPlan> planner) {
    reader.require(Capability.READ_JOB, target.job().namespace());
    ActiveRequest.beginPlanning();
    JobSnapshot snapshot = decisions.look(target.job());
    return planner.apply(snapshot, target.resolve().apply(snapshot));
  }

  private Target target(
      Caller caller, JobKey job, JobCommand command, Preconditions preconditions) {
    caller.requireAny(command.allowedBy(), job.namespace());
    Function<Function<StoredJob, ResolvedCommand>, Target> existing =
        resolve ->
            new Target(
                job,
                snapshot -> {
                  preconditions.check(snapshot.existingJob());
                  return resolve.apply(snapshot.existingJob());
                });
    return switch (command) {
      case JobCommand.Warranted warranted ->
          target(caller, job, warranted.command(), preconditions)
              .with(new Decision.Warranted(warranted.warrant()));
      case JobCommand.Submit submit -> submit(caller, job, submit, preconditions);
      case JobCommand.Stop stop ->
          existing.apply(_ ->
              new ResolvedCommand(
                  new Command.Stop(stop.noShutdownDelay()),
                  stop.purge() ? List.of(new Decision.Purge()) : List.of()));
      case JobCommand.Scale scale ->
          existing.apply(stored ->
              new ResolvedCommand(
                  scale.scale(), new Decision.Scaled(ScaleEvent.of(stored.job(), scale))));
      case JobCommand.Revert revert ->
          existing.apply(stored -> {
            JobVersion to = versions.get(stored, revert.version());
            caller.requireToRun(to.job());
            return new ResolvedCommand(new Command.Revert(to));
          });
      case JobCommand.MarkStable mark ->
          existing.apply(
              stored -> markStable(caller, versions.get(stored, mark.version()), mark.stable()));
      case JobCommand.Plain plain -> existing.apply(_ -> new ResolvedCommand(plain.command()));
      case JobCommand.DispatchChild dispatch ->
          child(
                  dispatch
                      .dispatch()
                      .child(parent(job, preconditions), clock.instant(), UUID.randomUUID()),
                  dispatch.idempotencyToken().isEmpty()
                      ? List.of()
                      : List.of(new Decision.Once(job, dispatch.idempotencyToken())))
              .with(new Decision.Dispatched());
      case JobCommand.ForceLaunch _ -> forcedLaunch(parent(job, preconditions));
    };
  }

  private static Target submit(
      Caller caller, JobKey key, JobCommand.Submit command, Preconditions preconditions) {
    Job job = command.submit().job();
    caller.requireToRun(job);
    JobSource source = command.source();
    return new Target(
        key,
        snapshot -> {
          preconditions.check(snapshot.job());
          ChildJobRules.requireSameDescent(snapshot.job(), job);
          return new ResolvedCommand(
              command.submit(), source == null ? List.of() : List.of(new Decision.Source(source)));
        });
  }

  /** An automatic revert asks nobody, so whoever offers it a version must be free to run that. */
  private ResolvedCommand markStable(Caller caller, JobVersion version, boolean stable) {
    if (stable && !version.stable()) {
      caller.requireToRun(version.job());
      namespaces
          .find(version.job().namespace())
          .ifPresent(found -> found.value().admit(version.expanded()));
    }
    return new ResolvedCommand(new Command.MarkStable(version, stable));
  }

  private Job parent(JobKey key, Preconditions preconditions) {
    StoredJob parent = jobs.get(key);
    preconditions.check(parent);
    return parent.job();
  }

  private Target forcedLaunch(Job parent) {
    if (!PeriodicSchedule.isPeriodic(parent)) {
      throw Refusal.invalid("The job is not a running periodic job, so it has no launch to force.");
    }
    return child(PeriodicSchedule.child(parent, clock.instant()), List.of(new Decision.Forced()));
  }

  private static Target child(Job child, List<Decision.Extra> extras) {
    return new Target(
        new JobKey(child.namespace(), child.id()),
        _ -> new ResolvedCommand(new Command.Submit(child), extras));
  }
}
