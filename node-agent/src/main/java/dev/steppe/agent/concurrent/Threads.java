package dev.steppe.agent.concurrent;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Virtual threads that end together. Work that comes after that is dropped. */
public final class Threads implements Executor, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Threads.class);
  private static final long CLOSE_SECONDS = 5;

  /** Ends quietly when it is interrupted. Any other failure is logged. */
  public interface Work {
    void run() throws IOException, InterruptedException;
  }

  private final ThreadFactory factory = Thread.ofVirtual().name("agent-", 0).factory();
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          0,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          factory,
          new DiscardPolicy());
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, factory, new DiscardPolicy());

  public Threads() {
    timer.setRemoveOnCancelPolicy(true);
  }

  @Override
  public void execute(Runnable work) {
    start(work::run);
  }

  public void start(Work work) {
    pool.execute(() -> run(work));
  }

  /** Cancelling the result interrupts the work. */
  public Future<?> submit(Work work) {
    return pool.submit(() -> run(work));
  }

  /** Cancelling the result only keeps the work from starting. */
  public Future<?> after(Duration delay, Work work) {
    return timer.schedule(
        () -> start(work), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
  }

  /** Waits that long before each run, whether or not the last one failed. */
  public void every(Duration pause, Work work) {
    start(() -> {
      while (!pool.isShutdown()) {
        Thread.sleep(pause);
        run(work);
      }
    });
  }

  /** Interrupts every thread, without waiting for it. */
  public void interrupt() {
    timer.shutdownNow();
    pool.shutdownNow();
  }

  @Override
  public void close() {
    interrupt();
    try {
      boolean _ = pool.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void run(Work work) {
    try {
      work.run();
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    } catch (IOException e) {
      log.warn("Work in the background failed", e);
    } catch (RuntimeException | Error e) {
      log.error("A thread of the agent failed", e);
    }
  }
}
