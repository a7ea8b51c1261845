package dev.steppe.cli.client;

import java.time.Duration;

/** A wait between two steps of a command. */
public final class Pause {
  private Pause() {}

  public static void take(Duration length) {
    try {
      Thread.sleep(length);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClientException("Interrupted.", e);
    }
  }
}
