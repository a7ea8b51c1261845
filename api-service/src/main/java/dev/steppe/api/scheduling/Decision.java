package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.JobSource;
import dev.steppe.api.job.ScaleEvent;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.Warrant;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An outcome, and what else its commit must do.
 *
 * @param trigger why it was taken
 * @param asked what was asked for, which is owed an evaluation; null if the scheduler acts by
 *     itself
 */
record Decision(Outcome outcome, Trigger trigger, @Nullable Command asked, List<Extra> extras) {

  sealed interface Extra {}

  /** The text that the job was submitted as. */
  record Source(JobSource source) implements Extra {}

  record Scaled(ScaleEvent event) implements Extra {}

  /** The job is forgotten once its allocations are told to stop. */
  record Purge() implements Extra {}

  /** The job is a dispatch that must not be repeated. */
  record Once(JobKey parent, String idempotencyToken) implements Extra {}

  /** The job is a periodic launch that fell due, which moves its parent on to the next. */
  record Launch(StoredJob parent, @Nullable Instant next) implements Extra {}

  /** The job is a periodic launch that someone forced. */
  record Forced() implements Extra {}

  /** The job is a dispatch. */
  record Dispatched() implements Extra {}

  record Warranted(Warrant warrant) implements Extra {}

  static Decision requested(Outcome outcome, Command command, List<Extra> extras) {
    boolean periodic =
        extras.stream().anyMatch(extra -> extra instanceof Launch || extra instanceof Forced);
    Trigger trigger =
        switch (command) {
          case Command.Stop _ -> Trigger.JOB_DEREGISTER;
          case Command.Scale _ -> Trigger.JOB_SCALING;
          case Command.StopAllocation _ -> Trigger.ALLOCATION_STOP;
          case Command.Promote _,
              Command.Pause _,
              Command.Resume _,
              Command.Fail _,
              Command.SetHealth _ ->
              Trigger.DEPLOYMENT;
          default -> periodic ? Trigger.PERIODIC_JOB : Trigger.JOB_REGISTER;
        };
    return new Decision(outcome, trigger, command, extras);
  }

  static Decision triggered(Outcome outcome, Trigger trigger) {
    return new Decision(outcome, trigger, null, List.of());
  }

  /**
   * Whether someone asks to run what the job did not ask for so far. A scale, a stop and an
   * automatic revert never do.
   */
  boolean admitsNewJob(JobSnapshot before) {
    JobVersion current = outcome.state().current();
    return (asked instanceof Command.Submit || asked instanceof Command.Revert)
        && !current.job().stop()
        && extra(Launch.class).isEmpty()
        && (before.state() == null || before.state().current().number() != current.number());
  }

  /**
   * Whether someone alters what the job is, or which version a failure reverts to. Launches and
   * automatic reverts only do what the job says.
   */
  boolean altersJob(JobSnapshot before) {
    boolean launch =
        extras.stream()
            .anyMatch(extra ->
                extra instanceof Launch || extra instanceof Forced || extra instanceof Dispatched);
    long known = before.state() == null ? -1 : before.state().current().number();
    return extra(Purge.class).isPresent()
        || (asked instanceof Command.MarkStable && outcome.changed())
        || (!launch
            && outcome.versions().stream()
                .anyMatch(version ->
                    version.number() > known
                        && version.origin().kind() != JobVersion.Origin.Kind.AUTO_REVERT));
  }

  /**
   * Whether a quota is asked. It objects only if the job's charge rises, which that of a repair
   * does not. It has no say in maintenance, stops and automatic reverts.
   */
  boolean mayGrow() {
    return switch (asked) {
      case Command.Submit _,
          Command.Revert _,
          Command.Redeploy _,
          Command.Scale _,
          Command.MarkStable _ ->
          true;
      // They start batch work again that had failed for good, and was no longer charged.
      case Command.Evaluate _, Command.StopAllocation _ ->
          outcome.state().current().job().type().runsToCompletion();
      case null, default -> false;
    };
  }

  boolean requested() {
    return asked != null;
  }

  <E extends Extra> Optional<E> extra(Class<E> kind) {
    return extras.stream().filter(kind::isInstance).map(kind::cast).findFirst();
  }
}
