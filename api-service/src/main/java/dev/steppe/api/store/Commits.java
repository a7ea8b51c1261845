package dev.steppe.api.store;

import java.time.Clock;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs the transactions that change cluster state, one at a time across all servers. */
@Component
public class Commits {
  private final JdbcClient jdbc;
  private final Changes changes;
  private final EventLog events;
  private final Clock clock;
  private final TransactionTemplate writing;
  private final TransactionTemplate reading;

  // Waiting here, not in PostgreSQL, leaves the pool's connections to readers and heartbeats.
  private final ReentrantLock turn = new ReentrantLock(true);

  Commits(
      JdbcClient jdbc,
      Changes changes,
      EventLog events,
      Clock clock,
      PlatformTransactionManager transactions) {
    this.jdbc = jdbc;
    this.changes = changes;
    this.events = events;
    this.clock = clock;
    this.writing = new TransactionTemplate(transactions);
    this.reading = new TransactionTemplate(transactions);
    reading.setReadOnly(true);
    reading.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
  }

  /** Commits {@code work}, or nothing if it throws. Everyone waits for it: decide beforehand. */
  public <T> T call(Function<Commit, T> work) {
    if (turn.isHeldByCurrentThread()) {
      throw new IllegalStateException("commits do not nest: pass the Commit on");
    }
    turn.lock();
    try {
      return Objects.requireNonNull(
          writing.execute(_ -> {
            long index =
                jdbc.sql("UPDATE commit_index SET value = value + 1 RETURNING value")
                    .query(Long.class)
                    .single();
            var commit = new Commit(index, clock.instant());
            T result = work.apply(commit);
            events.append(commit);
            changes.publish(commit);
            return result;
          }));
    } finally {
      turn.unlock();
    }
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
    return Objects.requireNonNull(reading.execute(_ -> reads.get()));
  }
}
