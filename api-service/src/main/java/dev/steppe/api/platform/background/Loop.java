package dev.steppe.api.platform.background;

import dev.steppe.api.platform.error.DatabaseOutage;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/** Background work that runs in rounds, survives failures, and can be woken early. */
public final class Loop {
  private static final Logger log = LoggerFactory.getLogger(Loop.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
  private static final Duration PATIENCE_AT_STOP = Duration.ofSeconds(3);

  private final String name;
  private final Supplier<Duration> round;
  private final Semaphore woken = new Semaphore(0);
  private volatile @Nullable Thread thread;

  /** Makes a loop whose {@code round} does some work and says how long to pause after it. */
  public Loop(String name, Supplier<Duration> round) {
    this.name = name;
    this.round = round;
  }

  public void start() {
    Thread started = Thread.ofPlatform().daemon().name(name).unstarted(this::run);
    thread = started;
    started.start();
  }

  /** Ends the pause, or skips the next one if a round is under way. */
  public void wake() {
    woken.release();
  }

  public boolean isRunning() {
    return thread != null;
  }

  /** Lets the current round finish, within reason. */
  public void stop() {
    Thread stopping = thread;
    thread = null;
    wake();
    try {
      if (stopping != null && !stopping.join(PATIENCE_AT_STOP)) {
        stopping.interrupt();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    boolean failing = false;
    while (isRunning()) {
      Duration pause = PAUSE_AFTER_FAILURE;
      try {
        pause = round.get();
        failing = false;
      } catch (RuntimeException | VirtualMachineError e) {
        // Any thread may meet another's lack of memory, and nothing would restart this one.
        if (!failing && isRunning()) {
          logFirst(e);
        }
        failing = true;
      }
      try {
        if (woken.tryAcquire(pause.toNanos(), TimeUnit.NANOSECONDS)) {
          woken.drainPermits();
        }
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  /** Every loop meets an outage of the database, and where it did so tells nothing. */
  private void logFirst(Throwable failure) {
    if (DatabaseOutage.caused(failure)) {
      log.warn(
          "{} waits for the database: {}",
          name,
          NestedExceptionUtils.getMostSpecificCause(failure).toString());
    } else {
      log.warn("{} failed, and will try again", name, failure);
    }
  }
}
