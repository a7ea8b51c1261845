package dev.steppe.api.job;

import dev.steppe.core.acl.Capability;
import dev.steppe.core.periodic.Dispatch;
import dev.steppe.core.schedule.Command;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a caller can ask of a job. */
public sealed interface JobCommand {
  /** Any one of these lets a caller ask for it. */
  default List<Capability> allowedBy() {
    return List.of(Capability.SUBMIT_JOB);
  }

  /** Runs a valid job. {@code source} is the text that it was written as, if the client sent it. */
  record Submit(Command.Submit submit, @Nullable JobSource source) implements JobCommand {}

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

  /** A command of the scheduler's that needs nothing looked up or stored beside it. */
  record Plain(Command command) implements JobCommand {
    @Override
    public List<Capability> allowedBy() {
      return List.of(
          command instanceof Command.StopAllocation
              ? Capability.ALLOC_LIFECYCLE
              : Capability.SUBMIT_JOB);
    }
  }
}
