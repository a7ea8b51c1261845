package dev.steppe.api.allocation;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Diagnosis;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.wire.allocation.TaskStateView;
import dev.steppe.wire.json.WireJson;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Puts what a node reports about its tasks into Nomad's shape. */
final class TaskStateViews {
  private TaskStateViews() {}

  static Map<String, TaskStateView> of(Allocation allocation, boolean withOutput) {
    Map<String, TaskStateView> views = new TreeMap<>();
    allocation
        .report()
        .tasks()
        .forEach((name, task) ->
            views.put(
                name,
                of(
                    task,
                    Stream.concat(task.events().stream(), verdicts(allocation, name, withOutput))
                        .sorted(Comparator.comparing(TaskState.Event::at))
                        .map(event -> of(event, withOutput))
                        .toList())));
    return views;
  }

  /**
   * Nomad's CLI shows none of Steppe's fields, so the diagnosis is also an event of the tasks that
   * it is about.
   */
  private static Stream<TaskState.Event> verdicts(
      Allocation allocation, String task, boolean withOutput) {
    Diagnosis diagnosis = allocation.intent().diagnosis();
    if (diagnosis == null) {
      return Stream.empty();
    }
    return diagnosis.problems().stream()
        .filter(problem ->
            problem.instance() != null && List.of("", task).contains(problem.instance().task()))
        .map(problem ->
            withOutput
                ? problem.cause() + " " + problem.output().replace('\n', ' ')
                : problem.cause())
        .map(message ->
            new TaskState.Event(diagnosis.at(), "Alloc Unhealthy", message.strip(), Map.of()));
  }

  private static TaskStateView of(TaskState task, List<TaskStateView.TaskEvent> events) {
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
        events);
  }

  private static TaskStateView.TaskEvent of(TaskState.Event event, boolean withOutput) {
    Map<String, String> details = new TreeMap<>(event.details());
    if (!withOutput) {
      details.remove(TaskState.Detail.OUTPUT);
    }
    String exitCode = details.getOrDefault(TaskState.Detail.EXIT_CODE, "");
    return new TaskStateView.TaskEvent(
        event.type(),
        WireJson.unixNanos(event.at()),
        event.message(),
        details,
        exitCode.matches("-?\\d{1,9}") ? Integer.parseInt(exitCode) : 0);
  }
}
