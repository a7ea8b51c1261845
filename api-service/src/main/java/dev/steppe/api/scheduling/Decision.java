package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.ScaleEvent;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.Submission;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An outcome, and what else its commit must do.
 *
 * @param trigger why it was taken
 * @param requested whether a caller waits for it, and so is owed an evaluation
 */
record Decision(Outcome outcome, Trigger trigger, boolean requested, List<Extra> extras) {

  sealed interface Extra {}

  /** The text that the job was submitted as. */
  record Source(Submission submission) implements Extra {}

  record Scaled(ScaleEvent event) implements Extra {}

  /** The job is forgotten once its allocations are told to stop. */
  record Purge() implements Extra {}

  /** The job is a dispatch that must not be repeated. */
  record Once(JobKey parent, String idempotencyToken) implements Extra {}

  /** The job is a periodic launch, which moves its parent on to the next. */
  record Launch(StoredJob parent, @Nullable Instant next) implements Extra {}

  /** What the caller asked for. */
  record Asked(Command command) implements Extra {}

  static Decision requested(Outcome outcome, Trigger trigger, Command command) {
    return new Decision(outcome, trigger, true, List.of(new Asked(command)));
  }

  static Decision triggered(Outcome outcome, Trigger trigger) {
    return new Decision(outcome, trigger, false, List.of());
  }

  Decision and(Extra extra) {
    return new Decision(
        outcome, trigger, requested, Stream.concat(extras.stream(), Stream.of(extra)).toList());
  }

  <E extends Extra> Optional<E> extra(Class<E> kind) {
    return extras.stream().filter(kind::isInstance).map(kind::cast).findFirst();
  }
}
