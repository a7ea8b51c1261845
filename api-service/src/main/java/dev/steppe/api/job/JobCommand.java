package dev.steppe.api.job;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.RestartOptions;
import dev.steppe.core.periodic.Dispatch;
import dev.steppe.core.schedule.Command;
import dev.steppe.wire.job.JobRestartRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a caller can ask of a job. */
public sealed interface JobCommand {
  /** Any one of these lets a caller ask for it. */
  default List<Capability> allowedBy() {
    return List.of(Capability.SUBMIT_JOB);
  }

  /** Runs a valid job. {@code source} is the text that it was written as, if the client sent it. */
  record Submit(Command.Submit submit, @Nullable JobSource source) implements JobCommand {}

  /** A command that needs no further approval. */
  record Warranted(JobCommand command, Warrant warrant) implements JobCommand {
    @Override
    public List<Capability> allowedBy() {
      return command.allowedBy();
    }
  }

  /** With {@code purge}, the job and its history are gone at once; its tasks still stop gently. */
  record Stop(boolean noShutdownDelay, boolean purge) implements JobCommand {}

  record Scale(Command.Scale scale, String message, Map<String, Object> meta)
      implements JobCommand {
    public Scale(Command.Scale scale) {
      this(scale, "", Map.of());
    }

    @Override
    public List<Capability> allowedBy() {
      return List.of(Capability.SCALE_JOB, Capability.SUBMIT_JOB);
    }
  }

  record Revert(long version) implements JobCommand {}

  record MarkStable(long version, boolean stable) implements JobCommand {}

  /**
   * Launches a child of a parameterized job. With a token that is not empty, a repeat gives the
   * same child.
   */
  record DispatchChild(Dispatch dispatch, String idempotencyToken) implements JobCommand {
    @Override
    public List<Capability> allowedBy() {
      return List.of(Capability.DISPATCH_JOB);
    }
  }

  /** Launches a periodic job now, whatever its timetable and {@code prohibit_overlap} say. */
  record ForceLaunch() implements JobCommand {
    @Override
    public List<Capability> allowedBy() {
      return List.of(Capability.DISPATCH_JOB, Capability.SUBMIT_JOB);
    }
  }

  static JobCommand restart(JobRestartRequest request) {
    List<String> tasks = Objects.requireNonNullElse(request.tasks(), List.of());
    List<String> groups = Objects.requireNonNullElse(request.groups(), List.of());
    if (Stream.concat(tasks.stream(), groups.stream()).anyMatch(Objects::isNull)) {
      throw Refusal.invalid("Groups and Tasks must hold names, not null.");
    }
    if (Stream.of(request.allTasks(), request.reschedule(), !tasks.isEmpty())
            .filter(given -> given)
            .count()
        > 1) {
      throw Refusal.invalid("Give only one of Tasks, AllTasks and Reschedule.");
    }
    if (request.batchSize() < 0 || request.batchWait() < 0) {
      throw Refusal.invalid("BatchSize and BatchWait cannot be negative.");
    }
    var options =
        new RestartOptions(
            tasks,
            request.allTasks(),
            request.reschedule(),
            Math.max(1, request.batchSize()),
            Duration.ofNanos(request.batchWait()));
    return new Plain(new Command.Restart(Set.copyOf(groups), options));
  }

  /** A command of the scheduler's that needs nothing looked up or stored beside it. */
  record Plain(Command command) implements JobCommand {
    @Override
    public List<Capability> allowedBy() {
      return switch (command) {
        case Command.StopAllocation _, Command.Restart _ -> List.of(Capability.ALLOC_LIFECYCLE);
        case Command.CancelTurns _ -> List.of(Capability.ALLOC_LIFECYCLE, Capability.SUBMIT_JOB);
        default -> List.of(Capability.SUBMIT_JOB);
      };
    }
  }
}
