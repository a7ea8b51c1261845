package dev.steppe.agent.supervision;

import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.TaskState.Event;
import dev.steppe.core.cluster.TaskState.Phase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one task is in its life. It holds when each stage began and never a deadline, so a new
 * {@code kill_timeout} or delay applies to a stop that is already under way.
 *
 * @param run counts its starts, and names the process of the latest
 * @param sequel what follows the stop that is under way, if one is
 */
public record TaskProgress(
    Stage stage, Instant since, int run, AfterStop sequel, RestartWindow window, TaskState state) {

  private static final int MAX_EVENTS = 10;

  public enum Stage {
    /** Waits for its turn to start. */
    WAITING(Phase.PENDING),
    /** Has failed, and waits as its restart policy says. */
    BACKING_OFF(Phase.PENDING),
    STARTING(Phase.PENDING),
    RUNNING(Phase.RUNNING),
    /** Waits for its services to be deregistered. */
    LEAVING(Phase.STOPPING),
    /** Waits out its shutdown delay. */
    DELAYING(Phase.STOPPING),
    SIGNALLED(Phase.STOPPING),
    KILLED(Phase.STOPPING),
    DEAD(Phase.DEAD);

    private final Phase phase;

    Stage(Phase phase) {
      this.phase = phase;
    }

    /** Whether a process may exist in this stage. */
    public boolean hasProcess() {
      return this == STARTING || this == RUNNING || stopping();
    }

    boolean stopping() {
      return phase == Phase.STOPPING;
    }
  }

  public enum AfterStop {
    /** It stays dead. */
    NOTHING,
    /** It starts again at once, as an operator asked. */
    RESTART,
    /** Its checks failed, so its restart policy decides. */
    RETRY,
    /** It starts again under the next agent, once a server has confirmed its allocation. */
    RESUME
  }

  static TaskProgress received(Instant now) {
    var state =
        new TaskState(Phase.PENDING, false, 0, null, null, null, List.of(TaskEvents.received(now)));
    return new TaskProgress(
        Stage.WAITING, now, 0, AfterStop.NOTHING, new RestartWindow(Instant.EPOCH, 0), state);
  }

  boolean is(Stage other) {
    return stage == other;
  }

  TaskProgress enter(Stage next, Instant now) {
    Instant startedAt = next == Stage.RUNNING ? now : state.startedAt();
    @Nullable Instant finishedAt = next == Stage.DEAD ? now : null;
    var shown =
        new TaskState(
            next.phase,
            state.failed(),
            state.restarts(),
            startedAt,
            finishedAt,
            state.lastRestart(),
            state.events());
    boolean starting = next == Stage.STARTING;
    return new TaskProgress(
        next,
        now,
        starting ? run + 1 : run,
        starting ? AfterStop.NOTHING : sequel,
        starting && run == 0 ? new RestartWindow(now, 0) : window,
        shown);
  }

  TaskProgress followedBy(AfterStop next) {
    return new TaskProgress(stage, since, run, next, window, state);
  }

  TaskProgress within(RestartWindow next) {
    return new TaskProgress(stage, since, run, sequel, next, state);
  }

  /** Records an event, and what it says about the task: that it failed, or is being restarted. */
  TaskProgress after(Event event) {
    List<Event> events = new ArrayList<>(state.events());
    events.add(event);
    boolean restart = TaskEvents.isRestart(event);
    var shown =
        new TaskState(
            state.phase(),
            state.failed() || TaskEvents.failsTask(event),
            restart ? state.restarts() + 1 : state.restarts(),
            state.startedAt(),
            state.finishedAt(),
            restart ? event.at() : state.lastRestart(),
            events.subList(Math.max(0, events.size() - MAX_EVENTS), events.size()));
    return new TaskProgress(stage, since, run, sequel, window, shown);
  }
}
