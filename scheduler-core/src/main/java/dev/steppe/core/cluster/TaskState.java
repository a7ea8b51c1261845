package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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
      details = Copy.sorted(details);
    }
  }

  public TaskState {
    events = List.copyOf(events);
  }
}
