package dev.steppe.agent.template;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Where one thing that templates read comes from. Equal dependencies share one watch. */
interface Dependency {

  /**
   * An answer.
   *
   * @param index 0 if the dependency cannot wait for a change, and must be polled
   * @param replacedEnds when the answer before it stops working, if it does
   */
  record Reply(JsonNode data, long index, @Nullable Instant replacedEnds) {
    Reply(JsonNode data, long index) {
      this(data, index, null);
    }
  }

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
