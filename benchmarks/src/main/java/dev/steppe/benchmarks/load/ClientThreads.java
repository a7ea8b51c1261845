package dev.steppe.benchmarks.load;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The threads of the nodes and clients. The first to fail, fails the run. */
final class ClientThreads implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);
  private static final Duration POLL = Duration.ofMillis(100);

  interface Step {
    void run() throws InterruptedException;
  }

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();

  /** Runs the step again and again, until the run ends. */
  void repeat(Step step) {
    threads.execute(() -> {
      try {
        while (!threads.isShutdown()) {
          step.run();
        }
      } catch (InterruptedException | RuntimeException e) {
        firstFailure.compareAndSet(null, e);
      }
    });
  }

  /** Does the task for each number from {@code first} up to {@code end}, several at a time. */
  void share(int first, int end, int atOnce, IntConsumer task) {
    IntStream.range(first, end)
        .boxed()
        .gather(
            Gatherers.mapConcurrent(
                atOnce,
                number -> {
                  task.accept(number);
                  return number;
                }))
        .forEach(_ -> check());
  }

  void await(String what, BooleanSupplier condition) throws InterruptedException {
    await(what, POLL, condition);
  }

  void await(String what, Duration poll, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    for (check(); !condition.getAsBoolean(); check()) {
      LoadFailure.unless(System.nanoTime() - deadline < 0, "Waited in vain for " + what);
      Thread.sleep(poll);
    }
  }

  void check() {
    Exception failure = firstFailure.get();
    if (failure != null) {
      throw new LoadFailure("A node or client failed: " + failure);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
