package dev.steppe.agent.allocation;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs something at a time that can be moved or called off. It may ring once too often. */
final class Alarm {
  private final Executor threads;
  private final Clock clock;
  private final Runnable ring;
  private @Nullable Instant at;
  private CountDownLatch calledOff = new CountDownLatch(0);

  Alarm(Executor threads, Clock clock, Runnable ring) {
    this.threads = threads;
    this.clock = clock;
    this.ring = ring;
  }

  synchronized void set(@Nullable Instant next) {
    if (Objects.equals(at, next)) {
      return;
    }
    calledOff.countDown();
    at = next;
    if (next != null) {
      var latch = new CountDownLatch(1);
      calledOff = latch;
      threads.execute(() -> sleepUntil(next, latch));
    }
  }

  private void sleepUntil(Instant time, CountDownLatch latch) {
    try {
      // In a loop, because the wall clock can be set back while this sleeps.
      while (clock.instant().isBefore(time)) {
        long millis = Duration.between(clock.instant(), time).toMillis() + 1;
        if (latch.await(millis, TimeUnit.MILLISECONDS)) {
          return;
        }
      }
      ring.run();
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }
}
