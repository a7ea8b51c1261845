package dev.steppe.agent.driver.process;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for what another process does within moments, and gives no notice of. */
final class Polling {
  private static final Duration PAUSE = Duration.ofMillis(5);

  private Polling() {}

  static void await(Duration limit, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean() && System.nanoTime() - deadline < 0) {
      Thread.sleep(PAUSE);
    }
  }
}
