package dev.steppe.api.platform.background;

import java.time.Duration;

/**
 * Work that every server does at intervals. Since all of them do it, a task looks before it takes
 * the commit lock, and looks again under it.
 */
public interface PeriodicTask {
  void run();

  default Duration interval() {
    return Duration.ofSeconds(1);
  }
}
