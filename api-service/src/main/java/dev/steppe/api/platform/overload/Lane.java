package dev.steppe.api.platform.overload;

import dev.steppe.api.platform.error.Refusal;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The room for one kind of request, which no other kind can use up. */
final class Lane {
  private static final int LONGEST_QUEUE = 1_000;

  /** Few, because one commit can wake thousands, which would otherwise take every connection. */
  private static final int WOKEN_AT_ONCE = 6;

  /** Nodes share their statements, so many at once take fewer connections than as many clients. */
  private static final int NODES_FOR_A_CLIENT = 4;

  private static final int NODES_WOKEN_AT_ONCE = 64;

  private final String requests;
  private final Duration queueTimeout;
  private final Semaphore working;
  private final Semaphore waiting;
  private final Semaphore woken;

  /** {@code requests} names the kind in a refusal. */
  Lane(String requests, int maxWorking, LoadSettings settings) {
    this(requests, maxWorking, WOKEN_AT_ONCE, settings);
  }

  static Lane ofNodes(LoadSettings settings) {
    return new Lane(
        "nodes", settings.maxWorking() * NODES_FOR_A_CLIENT, NODES_WOKEN_AT_ONCE, settings);
  }

  private Lane(String requests, int maxWorking, int maxWoken, LoadSettings settings) {
    this.woken = new Semaphore(maxWoken, true);

    this.requests = requests;
    this.queueTimeout = settings.queueTimeout();
    this.working = new Semaphore(maxWorking, true);
    this.waiting = new Semaphore(settings.maxWaiting());
  }

  /** Takes a turn to work, and returns where to give it back. */
  Semaphore enter() throws InterruptedException {
    if (working.getQueueLength() >= LONGEST_QUEUE
        || !working.tryAcquire(queueTimeout.toNanos(), TimeUnit.NANOSECONDS)) {
      throw busy("The server is busy with other " + requests);
    }
    return working;
  }

  boolean hasQueue() {
    return working.hasQueuedThreads();
  }

  /** Takes a place among those that wait, and returns where to give it back. */
  Semaphore stay() {
    if (!waiting.tryAcquire()) {
      throw busy(
          "The server has as many blocking queries and streams as steppe.http.max-waiting allows");
    }
    return waiting;
  }

  /** As {@link #enter}, for a request whose wait is over. It is never refused. */
  Semaphore resume() throws InterruptedException {
    woken.acquire();
    return woken;
  }

  private static Refusal busy(String why) {
    return new Refusal(Refusal.Kind.BUSY, why + ". Try again shortly.");
  }
}
