package dev.steppe.agent.supervision;

import dev.steppe.agent.supervision.TaskProgress.Stage;
import dev.steppe.jobspec.job.Lifecycle;
import dev.steppe.jobspec.job.Lifecycle.Hook;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.function.Predicate;

/** In which order a group's tasks start and stop: {@code lifecycle} and {@code leader}. */
record TaskOrder(TaskGroup group, Progress progress) {

  static boolean isSidecar(Task task) {
    Lifecycle lifecycle = task.lifecycle();
    return lifecycle != null && lifecycle.sidecar() && !isPoststop(task);
  }

  static boolean isPoststop(Task task) {
    return runsAt(task, Hook.POSTSTOP);
  }

  /** Nothing starts while another task stops, so a restart of all of them keeps this order. */
  boolean mayStart(Task task) {
    if (group.tasks().stream().anyMatch(other -> stage(other).stopping())) {
      return false;
    }
    if (isPoststop(task)) {
      return all(other -> !isPoststop(other), this::dead);
    }
    if (runsAt(task, Hook.POSTSTART)) {
      return all(Task::isMain, other -> running(other) || dead(other));
    }
    return !task.isMain()
        || all(
            other -> runsAt(other, Hook.PRESTART),
            other -> isSidecar(other) ? running(other) : dead(other));
  }

  /** The leader is signalled first and sidecars last, each once those before it have exited. */
  boolean maySignal(Task task) {
    return all(other -> stopRank(other) < stopRank(task), other -> !stage(other).stopping());
  }

  /** Whether nothing is left but sidecars and poststop tasks. */
  boolean workIsDone() {
    return all(task -> !isSidecar(task) && !isPoststop(task), this::dead);
  }

  private static int stopRank(Task task) {
    if (task.leader()) {
      return 0;
    }
    return isSidecar(task) ? 2 : 1;
  }

  private static boolean runsAt(Task task, Hook hook) {
    Lifecycle lifecycle = task.lifecycle();
    return lifecycle != null && lifecycle.hook() == hook;
  }

  private boolean all(Predicate<Task> which, Predicate<Task> condition) {
    return group.tasks().stream().filter(which).allMatch(condition);
  }

  private boolean running(Task task) {
    return stage(task) == Stage.RUNNING;
  }

  private boolean dead(Task task) {
    return stage(task) == Stage.DEAD;
  }

  private Stage stage(Task task) {
    return progress.task(task.name()).stage();
  }
}
