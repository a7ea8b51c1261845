package dev.steppe.agent.driver;

import dev.steppe.core.cluster.TaskState;
import java.util.Map;

/** Adds to the events that users see for a task. */
public interface TaskEventSink {
  /** The type is one of Nomad's, such as {@code Driver}. The message must hold no secret. */
  void emit(String type, String message, Map<String, String> details);

  default void emit(String type, String message) {
    emit(type, message, Map.of());
  }

  /**
   * The task cannot start without {@code what}, or runs on with an old one, until it {@link #has}
   * it.
   */
  default void lacks(String what, String type, String message) {
    emit(type, message, Map.of(TaskState.Detail.LACKS, what));
  }

  default void has(String what, String type, String message) {
    emit(type, message, Map.of(TaskState.Detail.HAS, what));
  }

  default void outOfMemory() {
    emit(
        "Driver",
        "OOM Killed: the task went over its memory limit",
        Map.of(TaskState.Detail.OOM_KILLED, "true"));
  }
}
