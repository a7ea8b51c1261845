package dev.steppe.agent.supervision;

import static java.util.Objects.requireNonNull;

import dev.steppe.agent.supervision.TaskProgress.AfterStop;
import dev.steppe.agent.supervision.TaskProgress.Stage;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.Upkeep;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where an allocation's tasks are in their lives. Its methods record what happened to them; {@link
 * Supervision} decides what to do next.
 *
 * @param ending why its tasks are being stopped for good, once they are
 * @param begunAt when its first task began to start, from which {@code max_run_duration} counts
 */
public record Progress(
    Map<String, TaskProgress> tasks,
    @Nullable StopReason ending,
    PendingRestarts restarts,
    @Nullable Instant begunAt) {

  public Progress {
    tasks = Copy.sorted(tasks);
    restarts = Objects.requireNonNullElse(restarts, PendingRestarts.NONE);
  }

  public static Progress received(TaskGroup group, Instant now) {
    Map<String, TaskProgress> tasks = new TreeMap<>();
    group.tasks().forEach(task -> tasks.put(task.name(), TaskProgress.received(now)));
    return new Progress(tasks, null, PendingRestarts.NONE, null);
  }

  public TaskProgress task(String name) {
    return requireNonNull(tasks.get(name), name);
  }

  public Map<String, TaskState> states() {
    Map<String, TaskState> states = new TreeMap<>();
    tasks.forEach((name, task) -> states.put(name, task.state()));
    return states;
  }

  public boolean has(Stage stage) {
    return tasks.values().stream().anyMatch(task -> task.is(stage));
  }

  public boolean hasProcesses() {
    return tasks.values().stream().anyMatch(task -> task.stage().hasProcess());
  }

  public Report.Status status() {
    if (tasks.values().stream().allMatch(task -> task.is(Stage.DEAD))) {
      return anyFailed() ? Report.Status.FAILED : Report.Status.COMPLETE;
    }
    return tasks.values().stream()
            .anyMatch(task -> task.is(Stage.RUNNING) || task.stage().stopping())
        ? Report.Status.RUNNING
        : Report.Status.PENDING;
  }

  /** The task's process is up. */
  public Progress started(String name, Instant now) {
    return edit(name, task -> task.enter(Stage.RUNNING, now).after(TaskEvents.started(now)));
  }

  /** The task's latest run is over. Its last {@code output} is kept only if it failed. */
  public Progress ended(Job job, Task spec, Exit exit, String output, Instant now) {
    TaskProgress task = task(spec.name());
    var event = TaskEvents.ended(now, exit);
    boolean telling = !output.isEmpty() && !task.stage().stopping() && !isFinish(job, spec, exit);
    return with(
        spec.name(),
        afterExit(
            job,
            spec,
            task.after(telling ? TaskEvents.withOutput(event, output) : event),
            exit,
            now));
  }

  /** An operator sent the task a signal. */
  public Progress signalled(String name, String signal, Instant now) {
    var event = TaskEvents.plain(now, "Signaling", "Task sent signal " + signal);
    return edit(name, task -> task.after(event));
  }

  /** An operator wants a task run again, whether it is running or has finished. */
  public Progress restartRequested(Task spec, Instant now) {
    TaskProgress task = task(spec.name());
    var event = TaskEvents.restartSignaled(now, "An operator asked for a restart");
    if (task.is(Stage.RUNNING)) {
      return with(spec.name(), leave(task.after(event), AfterStop.RESTART, now));
    }
    boolean idle = task.is(Stage.DEAD) || task.is(Stage.BACKING_OFF);
    return idle && ending == null
        ? with(spec.name(), task.after(event).enter(Stage.WAITING, now))
        : this;
  }

  /** The task needs a turn to restart, or no longer does. */
  public Progress needsRestart(String name, RestartNeed need, Instant now) {
    return task(name).is(Stage.RUNNING)
        ? new Progress(tasks, ending, restarts.changed(name, need, now), begunAt)
        : this;
  }

  /** Restarts the tasks that wait for a turn. */
  public Progress restartPending(String why, Instant now) {
    Progress next = this;
    for (String name : restarts.sources().keySet()) {
      next = next.outdated(name, why, now);
    }
    return next;
  }

  /** Carries out an order of the servers, once. */
  Progress ordered(Upkeep.RestartOrder order, TaskGroup group, Instant now) {
    if (order.number() <= restarts.begun()) {
      return this;
    }
    Progress next = new Progress(tasks, ending, restarts.afterOrder(order.number()), begunAt);
    for (Task spec : group.tasks()) {
      if (order.allTasks()
          || (order.tasks().contains(spec.name()) && task(spec.name()).is(Stage.RUNNING))) {
        next = next.restartRequested(spec, now);
      }
    }
    return next.restartPending("Template with change_mode restart re-rendered", now);
  }

  /** Something that the running task depends on has changed. */
  public Progress outdated(String name, String reason, Instant now) {
    return stopIfRunning(name, reason, AfterStop.RESTART, now);
  }

  /** Something happened that users should see. To have what it never lacked is no news. */
  public Progress noted(String name, TaskState.Event event) {
    String has = event.details().get(TaskState.Detail.HAS);
    return has == null || task(name).state().lacks().containsKey(has)
        ? edit(name, task -> task.after(event))
        : this;
  }

  /** The task cannot go on, and so neither can its allocation. */
  public Progress failed(String name, String reason, Instant now) {
    return edit(name, task -> task.after(TaskEvents.failure(now, "Killing", reason)));
  }

  /** Whether the task is being started, although its allocation no longer wants it. */
  public boolean isStartUnwanted(Task spec) {
    return ending != null && task(spec.name()).is(Stage.STARTING) && !TaskOrder.isPoststop(spec);
  }

  /** A check has failed for as long as its {@code check_restart} allows. */
  public Progress unhealthy(String name, String check, String output, Instant now) {
    String reason =
        "Check \"%s\" is unhealthy%s".formatted(check, output.isBlank() ? "" : ": " + output);
    return stopIfRunning(name, reason, AfterStop.RETRY, now);
  }

  /** The allocation must end. The first reason given is the one that counts. */
  public Progress end(StopReason reason) {
    return ending == null ? new Progress(tasks, reason, restarts, begunAt) : this;
  }

  Progress begunBy(Instant now) {
    return begunAt == null && hasProcesses() ? new Progress(tasks, ending, restarts, now) : this;
  }

  boolean anyFailed() {
    return tasks.values().stream().anyMatch(task -> task.state().failed());
  }

  Progress with(String name, TaskProgress task) {
    Map<String, TaskProgress> changed = new TreeMap<>(tasks);
    changed.put(name, task);
    // Whatever starts a task again gives it fresh files.
    return new Progress(
        changed, ending, task.is(Stage.RUNNING) ? restarts : restarts.without(name), begunAt);
  }

  static TaskProgress leave(TaskProgress task, AfterStop sequel, Instant now) {
    return task.followedBy(sequel).enter(Stage.LEAVING, now);
  }

  private Progress stopIfRunning(String name, String reason, AfterStop sequel, Instant now) {
    var event = TaskEvents.restartSignaled(now, reason);
    return edit(
        name, task -> task.is(Stage.RUNNING) ? leave(task.after(event), sequel, now) : task);
  }

  private Progress edit(String name, UnaryOperator<TaskProgress> change) {
    return with(name, change.apply(task(name)));
  }

  private static TaskProgress afterExit(
      Job job, Task spec, TaskProgress task, Exit exit, Instant now) {
    if (!task.stage().stopping()) {
      return afterOwnExit(job, spec, task, exit, now);
    }
    boolean signalled = task.is(Stage.SIGNALLED) || task.is(Stage.KILLED);
    return switch (task.sequel()) {
      case NOTHING ->
          task.after(TaskEvents.plain(now, "Killed", "Task stopped")).enter(Stage.DEAD, now);
      case RESTART ->
          task.after(TaskEvents.restarting(now, Duration.ZERO, TaskState.RESTART_REQUESTED))
              .enter(Stage.WAITING, now);
      case RETRY -> backOff(spec, task, now);
      // Work that was finished before the closing agent could stop it is not done again.
      case RESUME ->
          task.enter(!signalled && isFinish(job, spec, exit) ? Stage.DEAD : Stage.WAITING, now);
    };
  }

  private static TaskProgress afterOwnExit(
      Job job, Task spec, TaskProgress task, Exit exit, Instant now) {

    return switch (exit) {
      case Exit.Code _, Exit.Unknown _ ->
          isFinish(job, spec, exit) ? task.enter(Stage.DEAD, now) : backOff(spec, task, now);

      // Work that was half done runs again only if its restart policy allows.
      case Exit.Interrupted _ ->
          meantToFinish(job, spec)
              ? backOff(spec, task.followedBy(AfterStop.RESUME), now)
              : task.enter(Stage.WAITING, now);
      case Exit.NeverRan _, Exit.Cancelled _ -> task.enter(Stage.WAITING, now);
      case Exit.NotStarted failure -> afterFailedStart(spec, task, failure.permanent(), now);
      case Exit.NotPrepared failure -> afterFailedStart(spec, task, failure.permanent(), now);
    };
  }

  private static TaskProgress afterFailedStart(
      Task spec, TaskProgress task, boolean permanent, Instant now) {
    return permanent
        ? task.after(TaskEvents.notRestarting(now, "Trying again cannot help"))
            .enter(Stage.DEAD, now)
        : backOff(spec, task, now);
  }

  private static boolean isFinish(Job job, Task spec, Exit exit) {
    return exit instanceof Exit.Code ended && ended.code() == 0 && meantToFinish(job, spec);
  }

  private static boolean meantToFinish(Job job, Task spec) {
    return spec.isMain() ? job.type().runsToCompletion() : !TaskOrder.isSidecar(spec);
  }

  private static TaskProgress backOff(Task spec, TaskProgress task, Instant now) {
    return task.within(task.window().afterFailure(spec.restart(), now))
        .enter(Stage.BACKING_OFF, now);
  }
}
