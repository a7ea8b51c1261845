package dev.steppe.api.platform.db;

import dev.steppe.api.platform.watch.Topics;
import java.time.Clock;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs the transactions that change cluster state, one at a time across all servers. */
@Component
public class Commits {
  private final JdbcTemplate jdbc;
  private final Topics topics;
  private final EventLog events;
  private final History history;
  private final Clock clock;
  private final TransactionTemplate transaction;

  // Waiting here, not in PostgreSQL, leaves the pool's connections to readers and heartbeats.
  private final ReentrantLock turn = new ReentrantLock(true);

  private record Done<T>(Commit commit, T result) {}

  /** The standing did not allow the commit, whose work has not begun. */
  private static final class NotNow extends RuntimeException {
    NotNow() {
      super(null, null, false, false);
    }
  }

  Commits(
      JdbcTemplate jdbc,
      Topics topics,
      EventLog events,
      History history,
      Clock clock,
      PlatformTransactionManager transactions) {
    this.history = history;
    this.jdbc = jdbc;
    this.topics = topics;
    this.events = events;
    this.clock = clock;
    this.transaction = new TransactionTemplate(transactions);
  }

  /**
   * Commits {@code work}, or nothing if it throws. Everyone waits for it: decide beforehand.
   *
   * @throws OnHoldException while the database may have gone back in time
   */
  public <T> T call(Function<Commit, T> work) {
    return callWhile(Standing.SETTLED::equals, work);
  }

  /** Like {@link #call}, for work that starts and stops nothing, and that recovery may need. */
  public <T> T callEvenOnHold(Function<Commit, T> work) {
    return callWhile(_ -> true, work);
  }

  /** Like {@link #callEvenOnHold}, for work with no result. Returns the commit's index. */
  public long runEvenOnHold(Consumer<Commit> work) {
    return callEvenOnHold(givingIndex(work));
  }

  private <T> T callWhile(Predicate<Standing> allowed, Function<Commit, T> work) {
    while (true) {
      try {
        return attempt(allowed, work);
      } catch (NotNow _) {
        history.await(allowed);
      }
    }
  }

  private <T> T attempt(Predicate<Standing> allowed, Function<Commit, T> work) {
    refuseNesting();
    Done<T> done;
    turn.lock();
    try {
      done = Objects.requireNonNull(transaction.execute(_ -> underLock(allowed, work)));
    } finally {
      turn.unlock();
    }
    topics.committed(done.commit().index(), done.commit().touched());
    return done.result();
  }

  private <T> Done<T> underLock(Predicate<Standing> allowed, Function<Commit, T> work) {
    long index =
        jdbc.query(
                connection ->
                    connection.prepareStatement(
                        "UPDATE commit_index SET value = value + 1 RETURNING value, place = database_place(), standing"),
                (row, _) -> {
                  if (!row.getBoolean(2) || !allowed.test(Standing.valueOf(row.getString(3)))) {
                    throw new NotNow();
                  }
                  return row.getLong(1);
                })
            .getFirst();
    var commit = new Commit(jdbc, index, clock.instant());
    T result = work.apply(commit);
    events.append(commit);
    commit.flush();
    topics.publish(index, commit.touched());
    return new Done<>(commit, result);
  }

  /** Like {@link #call}, for work with no result. Returns the commit's index. */
  public long run(Consumer<Commit> work) {
    return call(givingIndex(work));
  }

  private static Function<Commit, Long> givingIndex(Consumer<Commit> work) {
    return commit -> {
      work.accept(commit);
      return commit.index();
    };
  }

  /** Reads from one moment of the database, without the lock. */
  public <T> T snapshot(Supplier<T> reads) {
    return Objects.requireNonNull(
        transaction.execute(_ -> {
          // Through Spring, setting and resetting the level would take three round trips.
          jdbc.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
          return reads.get();
        }));
  }

  /** As {@link #snapshot}, for reads that may already be part of a snapshot or a commit. */
  public <T> T consistently(Supplier<T> reads) {
    return TransactionSynchronizationManager.isActualTransactionActive()
        ? reads.get()
        : snapshot(reads);
  }

  /** Whether this thread is within a commit. */
  boolean isWriting() {
    return turn.isHeldByCurrentThread();
  }

  void refuseNesting() {
    if (isWriting()) {
      throw new IllegalStateException("commits do not nest: pass the Commit on");
    }
  }
}
