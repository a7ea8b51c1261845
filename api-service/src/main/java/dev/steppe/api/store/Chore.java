package dev.steppe.api.store;

import java.time.Duration;

/**
 * Work that every server does at intervals. Since all of them do it, a chore looks before it takes
 * the commit lock, and looks again under it.
 */
public interface Chore {
  void run();

  default Duration interval() {
    return Duration.ofSeconds(1);
  }
}
