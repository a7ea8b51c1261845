package dev.steppe.agent;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Things to close, last first. One that fails does not spare the rest. */
final class Closer {
  private static final Logger log = LoggerFactory.getLogger(Closer.class);

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  synchronized <T extends AutoCloseable> T own(T part) {
    owned.push(part);
    return part;
  }

  synchronized void onClose(AutoCloseable action) {
    owned.push(action);
  }

  synchronized void close() {
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } catch (Exception e) {
        log.warn("A part of the agent did not close cleanly", e);
      }
    }
  }
}
