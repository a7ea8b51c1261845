package dev.steppe.benchmarks.load;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The threads of the nodes and clients. The first to fail, fails the run. */
final class Crowd implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final Duration POLL = Duration.ofMillis(10);

  interface Turn {
    void take() throws InterruptedException;
  }

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();

  /** Takes the turn again and again, until the run ends. */
  void repeat(Turn turn) {
    start(() -> {
      while (!threads.isShutdown()) {
        turn.take();
      }
    });
  }

  /** Does the task for each number from {@code first} up to {@code end}, several at a time. */
  void share(int first, int end, int atOnce, IntConsumer task) throws InterruptedException {
    var next = new AtomicInteger(first);
    var done = new AtomicInteger(first);
    for (int worker = 0; worker < atOnce; worker++) {
      start(() -> {
        for (int number = next.getAndIncrement(); number < end; number = next.getAndIncrement()) {
          task.accept(number);
          done.incrementAndGet();
        }
      });
    }
    await("all requests to be answered", () -> done.get() == end);
  }

  void await(String what, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (check(); !condition.getAsBoolean(); check()) {
      LoadFailure.unless(System.nanoTime() - deadline < 0, "Waited in vain for " + what);
      Thread.sleep(POLL);
    }
  }

  void check() {
    Exception failure = firstFailure.get();
    if (failure != null) {
      throw new LoadFailure("A node or client failed", failure);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private void start(Turn turn) {
    threads.execute(() -> {
      try {
        turn.take();
      } catch (InterruptedException | RuntimeException e) {
        firstFailure.compareAndSet(null, e);
      }
    });
  }
}
