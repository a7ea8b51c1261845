package dev.steppe.agent.supervision;

import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.TaskState.Detail;
import dev.steppe.core.cluster.TaskState.Event;
import dev.steppe.jobspec.job.Restart;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The events of a task, with the types and detail keys that Nomad's clients know. */
final class TaskEvents {

  private TaskEvents() {}

  static boolean isRestart(Event event) {
    return event.type().equals(TaskState.RESTARTING);
  }

  static boolean failsTask(Event event) {
    return event.details().containsKey(Detail.FAILS_TASK);
  }

  static Event plain(Instant at, String type, String message) {
    return new Event(at, type, message, Map.of());
  }

  static Event failure(Instant at, String type, String message) {
    return new Event(at, type, message, Map.of(Detail.FAILS_TASK, "true"));
  }

  static Event received(Instant at) {
    return plain(at, "Received", "Task received by the node");
  }

  static Event started(Instant at) {
    return plain(at, TaskState.STARTED, "Task started by the node");
  }

  static Event ended(Instant at, Exit exit) {
    return switch (exit) {
      case Exit.Code(int code, int signal) ->
          new Event(
              at,
              TaskState.TERMINATED,
              "Exit Code: " + code + (signal == 0 ? "" : ", Signal: " + signal),
              Map.of(
                  Detail.EXIT_CODE, String.valueOf(code), Detail.SIGNAL, String.valueOf(signal)));
      case Exit.Unknown _ ->
          plain(at, TaskState.TERMINATED, "The process ended and left no exit code");
      case Exit.Interrupted _ ->
          plain(at, TaskState.TERMINATED, "The process vanished while the agent was away");
      case Exit.NeverRan _ -> plain(at, "Task Setup", "The agent stopped before the task started");
      case Exit.Cancelled _ -> plain(at, "Task Setup", "The start was called off");
      case Exit.NotPrepared failure ->
          new Event(
              at, "Setup Failure", failure.reason(), Map.of(Detail.SETUP_ERROR, failure.reason()));
      case Exit.NotStarted failure ->
          new Event(
              at,
              "Driver Failure",
              failure.reason(),
              Map.of(Detail.DRIVER_ERROR, failure.reason()));
    };
  }

  static Event withOutput(Event event, String output) {
    Map<String, String> details = new HashMap<>(event.details());
    details.put(Detail.OUTPUT, output);
    return new Event(event.at(), event.type(), event.message(), details);
  }

  static Event restarting(Instant at, Duration delay, String reason) {
    return new Event(
        at,
        TaskState.RESTARTING,
        "Task restarting in " + seconds(delay),
        Map.of(Detail.RESTART_REASON, reason, "start_delay", String.valueOf(delay.toNanos())));
  }

  static Event restartSignaled(Instant at, String reason) {
    return new Event(at, TaskState.RESTART_SIGNALED, reason, Map.of(Detail.RESTART_REASON, reason));
  }

  static Event outOfAttempts(Instant at, Restart policy) {
    return notRestarting(
        at,
        "Exceeded allowed attempts %d in interval %s and mode is \"fail\""
            .formatted(policy.attempts(), seconds(policy.interval())));
  }

  static Event notRestarting(Instant at, String reason) {
    return new Event(
        at,
        "Not Restarting",
        reason,
        Map.of(Detail.RESTART_REASON, reason, Detail.FAILS_TASK, "true"));
  }

  static Event delaying(Instant at, Duration delay) {
    return plain(
        at, "Waiting for shutdown delay", "Waiting " + seconds(delay) + " before the kill signal");
  }

  static Event killing(Instant at, Duration timeout) {
    return new Event(
        at,
        "Killing",
        "Sent the kill signal. Waiting " + seconds(timeout) + " before a forced kill",
        Map.of("kill_timeout", seconds(timeout)));
  }

  private static String seconds(Duration duration) {
    long millis = duration.toMillis();
    return millis % 1000 == 0 ? millis / 1000 + "s" : millis / 1000.0 + "s";
  }
}
