package dev.steppe.api.platform.db;

import dev.steppe.api.platform.overload.Batcher;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Writes the requests of one kind that are waiting in one commit, so that they share the lock, the
 * statements and the wait for the disk. A request that is alone waits for nobody.
 */
public final class SharedCommit<R, A> {
  /** Bounds how long everyone else waits for the lock. */
  private static final int MOST_REQUESTS = 256;

  private final Commits commits;
  private final Batcher<R, A> batcher;

  /**
   * {@code work} answers the requests in their order. It runs on another thread than the caller's.
   */
  public SharedCommit(String name, Commits commits, BiFunction<Commit, List<R>, List<A>> work) {
    this(name, commits, commits::call, work);
  }

  /** The same, by {@link Commits#callEvenOnHold}. */
  public static <R, A> SharedCommit<R, A> evenOnHold(
      String name, Commits commits, BiFunction<Commit, List<R>, List<A>> work) {
    return new SharedCommit<>(name, commits, commits::callEvenOnHold, work);
  }

  private SharedCommit(
      String name,
      Commits commits,
      Function<Function<Commit, List<A>>, List<A>> committer,
      BiFunction<Commit, List<R>, List<A>> work) {
    this.commits = commits;
    this.batcher =
        new Batcher<>(
            name,
            MOST_REQUESTS,
            Duration.ZERO,
            (batch, divisible) ->
                committer.apply(commit -> {
                  divisible.set(true);
                  List<A> given = work.apply(commit, batch);
                  // Any later failure is the database's, and may have come after the commit took
                  // effect.
                  divisible.set(false);
                  return given;
                }));
  }

  /** Returns once the request is committed, or throws what it would have thrown alone. */
  public A submit(R request) {
    commits.refuseNesting();
    return batcher.submit(request);
  }
}
