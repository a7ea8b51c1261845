package dev.steppe.core.cluster;

import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Copy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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
}
