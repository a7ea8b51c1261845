package dev.steppe.core.cluster;

import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Copy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One task as its node sees it, with its most recent events. */
public record TaskState(
    Phase phase,
    boolean failed,
    int restarts,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt,
    @Nullable Instant lastRestart,
    List<Event> events) {

  /** The type of the event with which a requested restart begins. */
  public static final String RESTART_SIGNALED = "Restart Signaled";

  /** The type of the event of a task that is stopped for its group's {@code max_run_duration}. */
  public static final String TIMED_OUT = "Timed Out";

  public static final String STARTED = "Started";
  public static final String TERMINATED = "Terminated";
  public static final String RESTARTING = "Restarting";

  /** The {@link Detail#RESTART_REASON} of a restart that follows no failure. */
  public static final String RESTART_REQUESTED = "Restart requested";

  /** The keys of an event's details that servers read. */
  public static final class Detail {
    public static final String EXIT_CODE = "exit_code";
    public static final String SIGNAL = "signal";
    public static final String OOM_KILLED = "oom_killed";
    public static final String DRIVER_ERROR = "driver_error";
    public static final String SETUP_ERROR = "setup_error";
    public static final String RESTART_REASON = "restart_reason";
    public static final String FAILS_TASK = "fails_task";

    /** The task's last lines, for those alone who may read its logs. */
    public static final String OUTPUT = "output";

    /** Names what the task lacks from now on, such as a template's file. */
    public static final String LACKS = "lacks";

    /** Names what it lacks no longer. */
    public static final String HAS = "has";

    private Detail() {}
  }

  public enum Phase {
    PENDING,
    RUNNING,
    /** Still alive, but about to be stopped or restarted: its services must leave first. */
    STOPPING,
    DEAD
  }

  /** Something that happened to the task. Types are Nomad's, such as {@code Terminated}. */
  public record Event(Instant at, String type, String message, Map<String, String> details) {
    public Event {
      // A failure may quote the job, as with an artifact's URL.
      message = SecretMasking.scrub(message);
      var scrubbed = new TreeMap<>(details);
      scrubbed.replaceAll((_, value) -> SecretMasking.scrub(value));
      details = Copy.sorted(scrubbed);
    }
  }

  public TaskState {
    events = List.copyOf(events);
  }

  /** What its latest run has said that it lacks, and not yet that it has, with the words. */
  public Map<String, String> lacks() {
    Map<String, String> lacks = new TreeMap<>();
    for (Event event : events) {
      if (event.type().equals(RESTARTING)) {
        lacks.clear();
      }
      lacks.remove(event.details().getOrDefault(Detail.HAS, ""));
      Optional.ofNullable(event.details().get(Detail.LACKS))
          .ifPresent(what -> lacks.put(what, event.message()));
    }
    return lacks;
  }
}
