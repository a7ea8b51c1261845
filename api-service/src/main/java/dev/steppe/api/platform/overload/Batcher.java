package dev.steppe.api.platform.overload;

import dev.steppe.api.platform.error.DatabaseOutage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.springframework.dao.DataIntegrityViolationException;

/** Serves the requests of one kind that are waiting all together, on a thread of its own. */
public final class Batcher<R, A> {
  /** Serves a batch, and answers its requests in their order. */
  public interface Work<R, A> {
    /**
     * Sets {@code divisible} while a failure could be one request's doing, and has left no trace.
     */
    List<A> serve(List<R> batch, AtomicBoolean divisible);
  }

  private record Waiting<R, A>(R request, CompletableFuture<A> answer) {}

  /** How long each request that had company makes the next batch gather. */
  private static final long GATHERING_NANOS = Duration.ofMillis(1).toNanos();

  private final int mostRequests;
  private final Duration pace;
  private final Work<R, A> work;
  private final BlockingQueue<Waiting<R, A>> waiting = new LinkedBlockingQueue<>();
  private final AtomicBoolean due = new AtomicBoolean();

  // A virtual thread could be left holding a lock while long plans keep every carrier busy.
  private final Executor server;

  /**
   * The more requests overlap, the further apart batches begin, up to {@code pace}. One alone waits
   * for nobody.
   */
  public Batcher(String name, int mostRequests, Duration pace, Work<R, A> work) {
    this.mostRequests = mostRequests;
    this.pace = pace;
    this.work = work;
    var thread =
        new ThreadPoolExecutor(
            1,
            1,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            run -> {
              Thread made = Thread.ofPlatform().daemon().name(name).unstarted(run);
              // With the loader of the request that caused it, Tomcat would warn of a leak at its
              // stop.
              made.setContextClassLoader(Batcher.class.getClassLoader());
              return made;
            });
    thread.allowCoreThreadTimeOut(true);
    this.server = thread;
  }

  /** Returns the request's answer, or throws what it would have thrown alone. */
  public A submit(R request) {
    var answer = new CompletableFuture<A>();
    waiting.add(new Waiting<>(request, answer));
    if (due.compareAndSet(false, true)) {
      server.execute(this::serveWaiting);
    }
    try {
      return answer.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private void serveWaiting() {
    due.set(false);
    for (List<Waiting<R, A>> batch = next(); !batch.isEmpty(); batch = next()) {
      long began = System.nanoTime();
      serve(batch);
      if (batch.size() < mostRequests) {
        long gathering = Math.min(pace.toNanos(), (batch.size() - 1) * GATHERING_NANOS);
        LockSupport.parkNanos(gathering - (System.nanoTime() - began));
      }
    }
  }

  private List<Waiting<R, A>> next() {
    List<Waiting<R, A>> batch = new ArrayList<>();
    waiting.drainTo(batch, mostRequests);
    return batch;
  }

  private void serve(List<Waiting<R, A>> batch) {
    var divisible = new AtomicBoolean();
    try {
      List<A> answers = work.serve(batch.stream().map(Waiting::request).toList(), divisible);
      for (int n = 0; n < batch.size(); n++) {
        batch.get(n).answer().complete(answers.get(n));
      }
    } catch (RuntimeException | Error e) {
      boolean causedByOne = divisible.get() || e instanceof DataIntegrityViolationException;
      if (causedByOne && batch.size() > 1 && !DatabaseOutage.caused(e)) {
        batch.forEach(alone -> serve(List.of(alone)));
      } else {
        batch.forEach(failed -> failed.answer().completeExceptionally(e));
      }
    }
  }
}
