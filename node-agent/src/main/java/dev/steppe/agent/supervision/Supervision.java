package dev.steppe.agent.supervision;

import dev.steppe.agent.supervision.TaskProgress.AfterStop;
import dev.steppe.agent.supervision.TaskProgress.Stage;
import dev.steppe.core.cluster.Upkeep;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.protocol.Assignment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a node does next for one allocation. Every stop and restart takes the same way:
 * deregister, wait the shutdown delay, signal, kill.
 */
public final class Supervision {
  /** The longest that a stop waits for its services to be deregistered. */
  public static final Duration DEREGISTRATION_LIMIT = Duration.ofSeconds(10);

  /**
   * What the node knows besides the allocation itself.
   *
   * @param cleared whether a server has confirmed the allocation since the agent started, and the
   *     allocations that it must start after have exited
   * @param closing whether the agent is closing and takes its tasks with it
   * @param reported whether a server has the latest report of the allocation
   */
  public record Conditions(boolean cleared, boolean closing, boolean reported) {}

  /** Something to do to a task's process. */
  public record Order(Kind kind, String task) {
    public enum Kind {
      START,
      SIGNAL,
      KILL
    }
  }

  /** Save {@code progress}, then carry out the orders, and ask again by {@code wakeAt}. */
  public record Step(Progress progress, List<Order> orders, @Nullable Instant wakeAt) {}

  private final Assignment assignment;
  private final TaskGroup group;
  private final Conditions conditions;
  private final Instant now;
  private final List<Order> orders = new ArrayList<>();
  private Progress progress;
  private @Nullable Instant wakeAt;
  private boolean reported;

  private Supervision(
      Progress progress, Assignment assignment, Job job, Conditions conditions, Instant now) {
    this.progress = progress;
    this.assignment = assignment;
    this.group = job.group(assignment.group()).orElseThrow();
    this.conditions = conditions;
    this.reported = conditions.reported();
    this.now = now;
  }

  public static Step next(
      Progress progress, Assignment assignment, Job job, Conditions conditions, Instant now) {
    return new Supervision(progress, assignment, job, conditions, now).settle();
  }

  private Step settle() {
    Upkeep.RestartOrder order = assignment.restart();
    if (order != null) {
      Progress asked = progress;
      progress = progress.ordered(order, group, now);
      reported &= progress.equals(asked);
    }
    if (progress.restarts().deadline().filter(deadline -> !now.isBefore(deadline)).isPresent()) {
      progress = progress.restartPending("A secret has expired before the task's turn came", now);
      reported = false;
    }
    Progress before;
    do {
      before = progress;
      wakeAt = progress.restarts().deadline().orElse(null);
      for (Task task : group.tasks()) {
        // Again for each task, so that none starts, or is signalled out of turn, after a failure.
        reasonToEnd().ifPresent(this::end);
        progress =
            progress.with(task.name(), advance(task, progress.task(task.name()))).begunBy(now);
      }
    } while (!progress.equals(before));
    return new Step(progress, List.copyOf(orders), wakeAt);
  }

  private Optional<StopReason> reasonToEnd() {
    if (isOutOfTime()) {
      return Optional.of(StopReason.TIMED_OUT);
    }
    if (progress.ending() != null) {
      return Optional.of(progress.ending());
    }
    if (assignment.stop()) {
      return Optional.of(StopReason.STOPPED);
    }
    if (progress.anyFailed()) {
      return Optional.of(StopReason.TASK_FAILED);
    }
    if (group.tasks().stream()
        .anyMatch(t -> t.leader() && progress.task(t.name()).is(Stage.DEAD))) {
      return Optional.of(StopReason.LEADER_DEAD);
    }
    return order().workIsDone() ? Optional.of(StopReason.FINISHED) : Optional.empty();
  }

  private boolean isOutOfTime() {
    Duration limit = group.maxRunDuration();
    Instant begunAt = progress.begunAt();
    return limit != null
        && begunAt != null
        && !progress.status().ended()
        && due(begunAt.plus(limit));
  }

  private void end(StopReason reason) {
    progress = progress.end(reason);
    for (Task task : group.tasks()) {
      if (reason == StopReason.TIMED_OUT || stopsWithAllocation(task)) {
        progress = progress.with(task.name(), finish(progress.task(task.name()), reason));
      }
    }
  }

  private TaskProgress advance(Task spec, TaskProgress task) {
    return switch (task.stage()) {
      case WAITING -> conditions.cleared() && order().mayStart(spec) ? start(spec, task) : task;
      case BACKING_OFF -> backOff(spec, task);
      case RUNNING -> conditions.closing() ? suspend(task) : task;
      case LEAVING ->
          deregistered(spec) || due(task, DEREGISTRATION_LIMIT) ? delay(spec, task) : task;
      case DELAYING ->
          due(task, shutdownDelay(spec)) && order().maySignal(spec) ? signal(spec, task) : task;
      case SIGNALLED -> due(task, spec.killTimeout()) ? kill(spec, task) : task;
      case STARTING, KILLED, DEAD -> task;
    };
  }

  /** A poststop task outlives the others, unless none of them ever ran. */
  private boolean stopsWithAllocation(Task spec) {
    return !TaskOrder.isPoststop(spec)
        || progress.tasks().values().stream().allMatch(task -> task.run() == 0);
  }

  private TaskProgress finish(TaskProgress task, StopReason ending) {
    return switch (task.stage()) {
      case WAITING, BACKING_OFF -> task.after(ending.event(now)).enter(Stage.DEAD, now);
      case RUNNING -> leave(task.after(ending.event(now)), AfterStop.NOTHING);
      case LEAVING, DELAYING, SIGNALLED, KILLED ->
          task.sequel() == AfterStop.NOTHING
              ? task
              : task.after(ending.event(now)).followedBy(AfterStop.NOTHING);
      case STARTING, DEAD -> task;
    };
  }

  private TaskProgress start(Task spec, TaskProgress task) {
    if (conditions.closing()) {
      return task;
    }
    orders.add(new Order(Order.Kind.START, spec.name()));
    return task.enter(Stage.STARTING, now);
  }

  private TaskProgress backOff(Task spec, TaskProgress task) {
    int seed = Objects.hash(assignment.id(), spec.name(), task.run());
    Optional<Instant> restartAt = task.window().restartAt(spec.restart(), task.since(), seed);
    if (restartAt.isEmpty()) {
      return task.after(TaskEvents.outOfAttempts(now, spec.restart())).enter(Stage.DEAD, now);
    }
    Duration wait = Duration.between(task.since(), restartAt.get());
    if (!TaskEvents.isRestart(task.state().events().getLast())) {
      String reason =
          task.window().exceeds(spec.restart())
              ? "Exceeded allowed attempts, so waiting for the interval to end"
              : "Restart within policy";
      return task.after(TaskEvents.restarting(now, wait, reason));
    }
    if (!due(task, wait)) {
      return task;
    }
    // After a reboot the work may have moved elsewhere, so a server must confirm it first.
    return task.sequel() == AfterStop.RESUME ? task.enter(Stage.WAITING, now) : start(spec, task);
  }

  private TaskProgress suspend(TaskProgress task) {
    var event = TaskEvents.plain(now, "Stopping", "The agent is closing, and will start it again");
    return leave(task.after(event), AfterStop.RESUME);
  }

  private TaskProgress leave(TaskProgress task, AfterStop sequel) {
    reported = false;
    return Progress.leave(task, sequel, now);
  }

  private boolean deregistered(Task spec) {
    List<String> owners = assignment.registeredBy();
    boolean declaresServices =
        !spec.services().isEmpty() || (spec.isMain() && !group.services().isEmpty());
    // Until a server has heard of the stop, it may yet register what is not listed now.
    return (reported || !declaresServices)
        && !owners.contains(spec.name())
        && !(spec.isMain() && owners.contains(ServiceInstance.GROUP));
  }

  /** Group and task services leave together, so the longer of the two delays honours both. */
  private Duration shutdownDelay(Task spec) {
    if (assignment.skipShutdownDelay()) {
      return Duration.ZERO;
    }
    boolean groupsIsLonger = group.shutdownDelay().compareTo(spec.shutdownDelay()) > 0;
    return spec.isMain() && groupsIsLonger ? group.shutdownDelay() : spec.shutdownDelay();
  }

  private TaskProgress delay(Task spec, TaskProgress task) {
    Duration delay = shutdownDelay(spec);
    return (delay.isZero() ? task : task.after(TaskEvents.delaying(now, delay)))
        .enter(Stage.DELAYING, now);
  }

  private TaskProgress signal(Task spec, TaskProgress task) {
    orders.add(new Order(Order.Kind.SIGNAL, spec.name()));
    return task.after(TaskEvents.killing(now, spec.killTimeout())).enter(Stage.SIGNALLED, now);
  }

  private TaskProgress kill(Task spec, TaskProgress task) {
    orders.add(new Order(Order.Kind.KILL, spec.name()));
    return task.enter(Stage.KILLED, now);
  }

  /** Whether the task has been in its stage that long; if not, asks to be woken when it has. */
  private boolean due(TaskProgress task, Duration wait) {
    return due(task.since().plus(wait));
  }

  private boolean due(Instant at) {
    if (!now.isBefore(at)) {
      return true;
    }
    if (wakeAt == null || at.isBefore(wakeAt)) {
      wakeAt = at;
    }
    return false;
  }

  private TaskOrder order() {
    return new TaskOrder(group, progress);
  }
}
