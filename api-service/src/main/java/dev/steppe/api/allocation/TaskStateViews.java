package dev.steppe.api.allocation;

import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.wire.allocation.TaskStateView;
import dev.steppe.wire.json.WireJson;
import java.util.Map;
import java.util.TreeMap;

/** Puts what a node reports about its tasks into Nomad's shape. */
final class TaskStateViews {
  private TaskStateViews() {}

  static Map<String, TaskStateView> of(Report report) {
    Map<String, TaskStateView> views = new TreeMap<>();
    report.tasks().forEach((name, task) -> views.put(name, of(task)));
    return views;
  }

  private static TaskStateView of(TaskState task) {
    String state =
        switch (task.phase()) {
          case PENDING -> "pending";
          case RUNNING, STOPPING -> "running";
          case DEAD -> "dead";
        };
    return new TaskStateView(
        state,
        task.failed(),
        task.restarts(),
        task.lastRestart(),
        task.startedAt(),
        task.finishedAt(),
        task.events().stream().map(TaskStateViews::of).toList());
  }

  private static TaskStateView.TaskEvent of(TaskState.Event event) {
    String exitCode = event.details().getOrDefault("exit_code", "");
    return new TaskStateView.TaskEvent(
        event.type(),
        WireJson.unixNanos(event.at()),
        event.message(),
        event.details(),
        exitCode.matches("-?\\d{1,9}") ? Integer.parseInt(exitCode) : 0);
  }
}
