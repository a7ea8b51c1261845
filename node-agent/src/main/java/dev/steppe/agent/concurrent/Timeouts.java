package dev.steppe.agent.concurrent;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Time limits for what has none of its own. */
public final class Timeouts {
  private static final Duration POLL = Duration.ofMillis(5);

  private Timeouts() {}

  /** The call is interrupted when the time is up, which closes any socket that it waits on. */
  public static <T> T within(Duration limit, Callable<T> call)
      throws IOException, InterruptedException, TimeoutException {
    var task = new FutureTask<>(call);
    Thread.startVirtualThread(task);
    try {
      return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } finally {
      task.cancel(true);
    }
  }

  /** Waits at most that long for what another process does, and gives no notice of. */
  public static void poll(Duration limit, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean() && System.nanoTime() - deadline < 0) {
      Thread.sleep(POLL);
    }
  }
}
