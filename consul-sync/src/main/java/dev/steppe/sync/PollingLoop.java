package dev.steppe.sync;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Repeats a round, which says how long to pause after it, on a virtual thread of its own. */
public final class PollingLoop {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);

  private final Semaphore woken = new Semaphore(0);
  private final Thread thread;
  private volatile boolean running;

  /** The round must not throw. */
  public PollingLoop(String name, Supplier<Duration> round) {
    thread = Thread.ofVirtual().name(name).unstarted(() -> repeat(round));
  }

  private void repeat(Supplier<Duration> round) {
    try {
      while (running) {
        if (woken.tryAcquire(round.get().toNanos(), TimeUnit.NANOSECONDS)) {
          woken.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public void start() {
    running = true;
    thread.start();
  }

  public boolean isRunning() {
    return running;
  }

  boolean hasEnded() {
    return !thread.isAlive();
  }

  /** Ends the pause, or skips the next one if a round is under way. */
  public void wake() {
    woken.release();
  }

  /** Lets the round that is under way finish. */
  public void stop() {
    running = false;
    wake();
  }

  /** Ends a round that only waits. */
  public void interrupt() {
    running = false;
    thread.interrupt();
  }

  /** Waits for the last round, within reason. */
  public void join() {
    try {
      if (!thread.join(STOP_TIMEOUT)) {
        thread.interrupt();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
