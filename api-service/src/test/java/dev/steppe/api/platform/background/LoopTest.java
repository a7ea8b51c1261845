package dev.steppe.api.platform.background;

import static dev.steppe.api.testing.TestServer.eventually;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LoopTest {
  @Test
  void aLoopOutlivesAMomentWithoutMemory() {
    var rounds = new AtomicInteger();
    var loop =
        new Loop(
            "short of memory",
            () -> {
              if (rounds.incrementAndGet() == 1) {
                throw new OutOfMemoryError("thrown by the test");
              }
              return Duration.ofHours(1);
            });

    loop.start();
    loop.wake();

    eventually().until(() -> rounds.get() > 1);
    loop.stop();
  }
}
