package dev.steppe.agent.template;

import java.io.IOException;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** Where one thing that templates read comes from. Equal dependencies share one watch. */
interface Dependency {

  /** An answer. Its index is 0 if the dependency cannot wait for a change, and must be polled. */
  record Reply(JsonNode data, long index) {}

  /**
   * Waits a while for something newer than {@code index}; with 0, answers at once.
   *
   * @throws IOException with a message for the task's events
   */
  Reply read(long index) throws IOException, InterruptedException;

  default Duration pollInterval() {
    return Duration.ofSeconds(15);
  }
}
