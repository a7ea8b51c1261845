package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.ScaleEvent;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.store.Refusal;
import dev.steppe.api.store.Stored;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What an operator can do to a job. A request that changes nothing writes nothing. */
@Component
public class JobOperations {
  private final Decisions decisions;
  private final JobVersions versions;
  private final Plans plans;

  JobOperations(Decisions decisions, JobVersions versions, Plans plans) {
    this.decisions = decisions;
    this.versions = versions;
    this.plans = plans;
  }

  public Applied submit(JobSubmit submit) {
    return decisions.take(
        submit.key(),
        situation -> {
          enforceIndex(situation, submit.enforceIndex());
          Lineage.requireUnchanged(situation, submit.command());
          String digest = submit.planDigest();
          Outcome outcome =
              digest == null
                  ? situation.decide(submit.command())
                  : plans.decideAsReviewed(situation, submit.command(), digest);
          Decision decision = Decision.requested(outcome, Trigger.JOB_REGISTER, submit.command());
          return submit.source() == null
              ? decision
              : decision.and(new Decision.Source(submit.source()));
        });
  }

  /** With {@code purge}, the job and its history are gone at once; its tasks still stop gently. */
  public Applied stop(JobKey job, Command.Stop stop, boolean purge) {
    return decisions.take(
        job,
        situation -> {
          Decision decision =
              Decision.requested(situation.decideExisting(stop), Trigger.JOB_DEREGISTER, stop);
          return purge ? decision.and(new Decision.Purge()) : decision;
        });
  }

  public Applied scale(
      JobKey job,
      Command.Scale scale,
      @Nullable Long enforceIndex,
      String message,
      Map<String, Object> meta) {
    return decisions.take(
        job,
        situation -> {
          int previous =
              situation.existingJob().job().group(scale.group()).map(TaskGroup::count).orElse(0);
          enforceIndex(situation, enforceIndex);
          return Decision.requested(situation.decide(scale), Trigger.JOB_SCALING, scale)
              .and(
                  new Decision.Scaled(
                      new ScaleEvent(scale.group(), previous, scale.count(), message, meta)));
        });
  }

  /**
   * Reverts to a version, provided that the current one is {@code enforcePriorVersion}, if given.
   */
  public Applied revert(JobKey job, long version, @Nullable Long enforcePriorVersion) {
    return decisions.take(
        job,
        situation -> {
          long current = situation.existingJob().version().value().number();
          if (enforcePriorVersion != null && enforcePriorVersion != current) {
            throw new Refusal(
                Refusal.Kind.CONFLICT,
                "The job is at version %d, not at version %d as expected. Nothing was reverted."
                    .formatted(current, enforcePriorVersion));
          }
          var revert = new Command.Revert(version(situation.existingJob(), version));
          return Decision.requested(situation.decide(revert), Trigger.JOB_REGISTER, revert);
        });
  }

  public Applied markStable(JobKey job, long version, boolean stable) {
    return decisions.take(
        job,
        situation -> {
          var mark = new Command.MarkStable(version(situation.existingJob(), version), stable);
          return Decision.requested(situation.decide(mark), Trigger.JOB_REGISTER, mark);
        });
  }

  /**
   * Carries out a command that needs nothing else: redeploy, evaluate, stopping an allocation, or
   * one about a deployment.
   */
  public Applied apply(JobKey job, Command command) {
    Trigger trigger =
        switch (command) {
          case Command.Redeploy _, Command.Evaluate _ -> Trigger.JOB_REGISTER;
          case Command.StopAllocation _ -> Trigger.ALLOCATION_STOP;
          case Command.Promote _,
              Command.Pause _,
              Command.Resume _,
              Command.Fail _,
              Command.SetHealth _ ->
              Trigger.DEPLOYMENT;
          case Command.Submit _,
              Command.Stop _,
              Command.Scale _,
              Command.Revert _,
              Command.MarkStable _ ->
              throw new IllegalArgumentException(
                  command.getClass().getSimpleName() + " has a method of its own");
        };
    return decisions.take(
        job, situation -> Decision.requested(situation.decideExisting(command), trigger, command));
  }

  /** One version of a job, such as a revert needs. */
  public JobVersion version(StoredJob job, long number) {
    return versions
        .find(job.versionKey(number))
        .map(Stored::value)
        .orElseThrow(() ->
            new Refusal(
                Refusal.Kind.INVALID,
                "Job \"%s\" has no such version. Its versions are 0 to %d."
                    .formatted(job.key().id(), job.version().value().number())));
  }

  /** Nomad's clients know these refusals by how they start, and need them on one line. */
  static void enforceIndex(Situation situation, @Nullable Long expected) {
    long actual = situation.jobModifyIndex();
    if (expected == null || expected == actual) {
      return;
    }
    String found =
        actual == 0
            ? "job does not exist"
            : expected == 0
                ? "job already exists"
                : "job exists with conflicting job modify index: " + actual;
    throw new Refusal(
        Refusal.Kind.STALE_INDEX, "Enforcing job modify index %d: %s".formatted(expected, found));
  }
}
