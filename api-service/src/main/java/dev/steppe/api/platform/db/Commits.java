package dev.steppe.api.platform.db;

import dev.steppe.api.platform.watch.Topics;
import java.time.Clock;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs the transactions that change cluster state, one at a time across all servers. */
@Component
public class Commits {
  private final JdbcTemplate jdbc;
  private final Topics topics;
  private final EventLog events;
  private final Clock clock;
  private final TransactionTemplate transaction;

  // Waiting here, not in PostgreSQL, leaves the pool's connections to readers and heartbeats.
  private final ReentrantLock turn = new ReentrantLock(true);

  private record Done<T>(Commit commit, T result) {}

  Commits(
      JdbcTemplate jdbc,
      Topics topics,
      EventLog events,
      Clock clock,
      PlatformTransactionManager transactions) {
    this.jdbc = jdbc;
    this.topics = topics;
    this.events = events;
    this.clock = clock;
    this.transaction = new TransactionTemplate(transactions);
  }

  /** Commits {@code work}, or nothing if it throws. Everyone waits for it: decide beforehand. */
  public <T> T call(Function<Commit, T> work) {
    refuseNesting();
    Done<T> done;
    turn.lock();
    try {
      done = Objects.requireNonNull(transaction.execute(_ -> underLock(work)));
    } finally {
      turn.unlock();
    }
    topics.committed(done.commit().index(), done.commit().touched());
    return done.result();
  }

  private <T> Done<T> underLock(Function<Commit, T> work) {
    long index =
        jdbc.query(
                connection ->
                    connection.prepareStatement(
                        "UPDATE commit_index SET value = value + 1 RETURNING value"),
                (row, _) -> row.getLong(1))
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
    return call(commit -> {
      work.accept(commit);
      return commit.index();
    });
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
