package dev.steppe.agent.driver.docker;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Bounds a call to the engine, whose socket has no timeouts. */
final class Deadline {
  private Deadline() {}

  /** The call is interrupted when the time is up, which closes its connection. */
  static <T> T within(Duration limit, Callable<T> call)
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
}
