package dev.steppe.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One agent's virtual threads, which end with it. */
final class Threads implements Executor, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Threads.class);
  private static final long CLOSE_SECONDS = 5;

  interface Chore {
    void run() throws IOException, InterruptedException;
  }

  private final ExecutorService pool =
      Executors.newThreadPerTaskExecutor(
          Thread.ofVirtual()
              .name("agent-", 0)
              .uncaughtExceptionHandler((_, e) -> log.error("A thread of the agent failed", e))
              .factory());

  @Override
  public void execute(Runnable work) {
    try {
      pool.execute(work);
    } catch (RejectedExecutionException closed) {
      log.debug("Dropping work that came after the agent closed");
    }
  }

  void once(Chore chore) {
    execute(() -> {
      try {
        runOnce(chore);
      } catch (InterruptedException closing) {
        Thread.currentThread().interrupt();
      }
    });
  }

  void every(Duration period, Chore chore) {
    execute(() -> {
      try {
        while (true) {
          Thread.sleep(period);
          runOnce(chore);
        }
      } catch (InterruptedException closing) {
        Thread.currentThread().interrupt();
      }
    });
  }

  @Override
  public void close() {
    pool.shutdownNow();
    try {
      boolean _ = pool.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void runOnce(Chore chore) throws InterruptedException {
    try {
      chore.run();
    } catch (IOException | RuntimeException e) {
      log.warn("A routine task of the agent failed, and will run again", e);
    }
  }
}
