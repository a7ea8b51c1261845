package dev.steppe.core.problem;

import dev.steppe.core.cluster.Problem;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.TaskState.Detail;
import dev.steppe.core.cluster.TaskState.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads from a task's latest events how it has failed. */
final class TaskHistory {

  /** A run that ended badly. {@code how} follows the task's name in a sentence. */
  record Failure(Instant at, String how, String output) {}

  private final List<Failure> failures = new ArrayList<>();

  TaskHistory(TaskState task) {
    List<Event> run = new ArrayList<>();
    for (Event event : task.events()) {
      if (event.type().equals(TaskState.STARTED)) {
        run.clear();
      }
      run.add(event);

      if (event.type().equals(TaskState.RESTARTING) || has(event, Detail.FAILS_TASK)) {
        if (!detail(event, Detail.RESTART_REASON).equals(TaskState.RESTART_REQUESTED)) {
          String output =
              last(run, each -> has(each, Detail.OUTPUT))
                  .map(each -> detail(each, Detail.OUTPUT))
                  .orElse("");
          failures.add(new Failure(event.at(), Problem.sentence(how(run)), output));
        }
        run.clear();
      }
    }
  }

  /** Oldest first. */
  List<Failure> failures() {
    return failures;
  }

  /** The last event of the run is what its node made of the failure. */
  private static String how(List<Event> run) {
    Event end = run.getLast();
    if (!has(end, Detail.RESTART_REASON)) {
      return "was stopped: " + end.message();
    }
    return last(run, event -> has(event, Detail.DRIVER_ERROR) || has(event, Detail.SETUP_ERROR))
        .map(event -> "could not start: " + event.message())
        .or(() ->
            last(run, event -> has(event, Detail.OOM_KILLED))
                .map(_ -> "went over its memory limit, and was OOM killed"))
        .or(() ->
            last(run, event -> event.type().equals(TaskState.RESTART_SIGNALED))
                .map(event -> "was stopped: " + event.message()))
        .or(() ->
            last(run, event -> event.type().equals(TaskState.TERMINATED)).map(TaskHistory::exit))
        .orElse("failed");
  }

  private static String exit(Event terminated) {
    if (!has(terminated, Detail.EXIT_CODE)) {
      return "ended: " + terminated.message();
    }
    String signal = detail(terminated, Detail.SIGNAL);
    return "exited with code "
        + detail(terminated, Detail.EXIT_CODE)
        + (signal.matches("0?") ? "" : " (signal " + signal + ")");
  }

  private static Optional<Event> last(List<Event> events, Predicate<Event> test) {
    return events.reversed().stream().filter(test).findFirst();
  }

  private static boolean has(Event event, String key) {
    return event.details().containsKey(key);
  }

  private static String detail(Event event, String key) {
    return event.details().getOrDefault(key, "");
  }
}
