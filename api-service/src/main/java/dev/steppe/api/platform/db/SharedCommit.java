package dev.steppe.api.platform.db;

import dev.steppe.api.platform.error.DatabaseOutage;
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
import java.util.function.BiFunction;
import org.springframework.dao.DataIntegrityViolationException;

/**
 * Writes the requests of one kind that are waiting in one commit, so that they share the lock, the
 * statements and the wait for the disk. A request that is alone waits for nobody.
 */
public final class SharedCommit<R, A> {
  /** Bounds how long everyone else waits for the lock. */
  private static final int MOST_REQUESTS = 64;

  private record Waiting<R, A>(R request, CompletableFuture<A> answer) {}

  private final Commits commits;
  private final BiFunction<Commit, List<R>, List<A>> work;
  private final BlockingQueue<Waiting<R, A>> waiting = new LinkedBlockingQueue<>();

  // A virtual thread could be left holding the lock while long plans keep every carrier busy.
  private final Executor writer;

  /**
   * {@code work} answers the requests in their order. It runs on another thread than the caller's.
   */
  public SharedCommit(String name, Commits commits, BiFunction<Commit, List<R>, List<A>> work) {
    this.commits = commits;
    this.work = work;
    var thread =
        new ThreadPoolExecutor(
            1,
            1,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name(name).factory());
    thread.allowCoreThreadTimeOut(true);
    this.writer = thread;
  }

  /** Returns once the request is committed, or throws what it would have thrown alone. */
  public A submit(R request) {
    commits.refuseNesting();
    var answer = new CompletableFuture<A>();
    waiting.add(new Waiting<>(request, answer));
    writer.execute(this::writeWaiting);
    try {
      return answer.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private void writeWaiting() {
    List<Waiting<R, A>> batch = new ArrayList<>();
    if (waiting.drainTo(batch, MOST_REQUESTS) > 0) {
      write(batch);
    }
  }

  private void write(List<Waiting<R, A>> batch) {
    var working = new AtomicBoolean();
    try {
      List<A> answers =
          commits.call(commit -> {
            working.set(true);
            List<A> given = work.apply(commit, batch.stream().map(Waiting::request).toList());
            working.set(false);
            return given;
          });
      for (int n = 0; n < batch.size(); n++) {
        batch.get(n).answer().complete(answers.get(n));
      }
    } catch (RuntimeException | Error e) {
      // Any other failure is the database's, and may have come after the commit took effect.
      boolean causedByOne = working.get() || e instanceof DataIntegrityViolationException;
      if (causedByOne && batch.size() > 1 && !DatabaseOutage.caused(e)) {
        batch.forEach(alone -> write(List.of(alone)));
      } else {
        batch.forEach(failed -> failed.answer().completeExceptionally(e));
      }
    }
  }
}
