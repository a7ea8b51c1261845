package dev.steppe.wire.allocation;

import dev.steppe.wire.json.Wire;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One task of an allocation.
 *
 * @param state {@code pending}, {@code running} or {@code dead}
 */
@Wire
public record TaskStateView(
    String state,
    boolean failed,
    int restarts,
    @Nullable Instant lastRestart,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt,
    List<TaskEvent> events) {

  /** Something that happened to the task. */
  @Wire
  public record TaskEvent(
      String type, long time, String displayMessage, Map<String, String> details, int exitCode) {}
}
