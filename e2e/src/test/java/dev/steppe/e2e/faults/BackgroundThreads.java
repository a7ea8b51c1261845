package dev.steppe.e2e.faults;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;

/** The run's threads. What one of them throws is thrown again by {@link #check}. */
final class BackgroundThreads implements AutoCloseable {
  private static final Duration RETRY = Duration.ofMillis(200);

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();

  Future<?> start(Runnable work) {
    return threads.submit(() -> {
      try {
        work.run();
      } catch (RuntimeException | AssertionError e) {
        failure.compareAndSet(null, e);
      }
    });
  }

  /** Repeats a step until the run ends, with a pause after one that could not reach its server. */
  void repeat(Runnable step) {
    var _ =
        start(() -> {
          while (!threads.isShutdown()) {
            try {
              step.run();
            } catch (UncheckedIOException unreachable) {
              pause(RETRY);
            }
          }
        });
  }

  void check() {
    if (failure.get() != null) {
      throw new IllegalStateException(failure.get().getMessage(), failure.get());
    }
  }

  /** For the length of a fault and the pace of the submits, never to wait for an outcome. */
  static void pause(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("The run has ended", e);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
