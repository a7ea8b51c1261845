package dev.steppe.agent.supervision;

import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.TaskState.Event;
import java.time.Instant;

/** Why an allocation's tasks are being stopped for good. */
public enum StopReason {
  STOPPED("Stopping", "The allocation is no longer wanted"),
  FINISHED("Main Tasks Dead", "The main tasks have ended"),
  LEADER_DEAD("Leader Task Dead", "The group's leader has ended"),
  TASK_FAILED("Sibling Task Failed", "Another task of the group failed"),
  TIMED_OUT(TaskState.TIMED_OUT, "The allocation has run for longer than max_run_duration"),
  CUT_OFF("Stopping", "No server answered for longer than stop_on_client_after"),
  STATE_LOST("Failed Restoring Task", "The node has lost its record of this allocation");

  private final String type;
  private final String message;

  StopReason(String type, String message) {
    this.type = type;
    this.message = message;
  }

  /** Work that the node itself cut short has failed, so that it is not taken for complete. */
  Event event(Instant at) {
    return this == CUT_OFF || this == STATE_LOST
        ? TaskEvents.failure(at, type, message)
        : TaskEvents.plain(at, type, message);
  }
}
