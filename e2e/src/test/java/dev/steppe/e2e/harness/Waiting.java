package dev.steppe.e2e.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How end-to-end tests wait. */
public final class Waiting {
  /** Long enough for a small machine that is busy with other things. */
  public static final Duration PATIENCE = Duration.ofMinutes(3);

  private Waiting() {}

  public static ConditionFactory eventually() {
    return Awaitility.await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(200));
  }
}
