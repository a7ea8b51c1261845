package dev.steppe.api.platform.db;

import dev.steppe.api.platform.error.OnHoldException;
import dev.steppe.api.platform.overload.SharedStatement;
import dev.steppe.wire.protocol.HistoryMark;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The commits that this database has, as timelines. A new one begins whenever the database has
 * restarted or moved, so a timeline and an index name one commit even after a restore.
 */
@Component
public class History {
  /** More than the commits that clients can have seen and nodes have not. */
  private static final long GAP = 1_000_000_000;

  /** Keeps indexes exact as JSON numbers, whatever a node claims. */
  private static final long HIGHEST_CLAIM = 1L << 52;

  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** Where the database stands. */
  public record Position(HistoryMark mark, Standing standing) {}

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final SharedStatement<Boolean, Position> positions =
      SharedStatement.vital("history", asked -> Collections.nCopies(asked.size(), find()));

  History(JdbcClient jdbc, PlatformTransactionManager transactions) {
    this.jdbc = jdbc;
    this.transaction = new TransactionTemplate(transactions);
  }

  /** Begins a timeline first, if the database has moved. Not for use within a snapshot. */
  public Position position() {
    return positions.ask(true);
  }

  private Position find() {
    Optional<Position> found = read();
    while (found.isEmpty()) {
      transaction.executeWithoutResult(_ -> noticeMove());
      found = read();
    }
    return found.get();
  }

  public Standing standing() {
    return position().standing();
  }

  /** Gives a roll call a moment to end, and then refuses unless the standing is good enough. */
  public void await(Predicate<Standing> goodEnough) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (Standing now = standing(); !goodEnough.test(now); now = standing()) {
      if (now == Standing.HELD
          || System.nanoTime() - deadline >= 0
          || Thread.currentThread().isInterrupted()) {
        throw new OnHoldException(now.describe());
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  /** Whether the commit that a node has seen led up to {@code now}. */
  public boolean includes(HistoryMark now, HistoryMark seen) {
    return seen.timeline().equals(now.timeline())
        ? seen.index() <= now.index()
        : jdbc.sql("SELECT EXISTS (SELECT FROM past_timeline WHERE id = ? AND last_index >= ?)")
            .params(seen.timeline(), seen.index())
            .query(Boolean.class)
            .single();
  }

  /** Whether indexes that a node has seen would be given out again. */
  public static boolean isBehind(long index, long seen) {
    return index <= Math.min(seen, HIGHEST_CLAIM);
  }

  /**
   * Holds the cluster, and goes on with a new timeline far beyond any index that was lost.
   *
   * @param seen the highest index that a node is known to have seen
   */
  public void hold(Commit commit, long seen) {
    endTimeline(commit.index() - 1);
    jdbc.sql("UPDATE commit_index SET value = ?, standing = 'HELD'")
        .param(Math.max(commit.index(), Math.min(seen, HIGHEST_CLAIM)) + GAP)
        .update();
    jdbc.sql("DELETE FROM roll_call").update();
  }

  /** Call within a commit. */
  public void release() {
    jdbc.sql("UPDATE commit_index SET standing = 'SETTLED'").update();
  }

  private Optional<Position> read() {
    return jdbc.sql(
            "SELECT id, timeline, value, standing FROM commit_index, cluster WHERE place = database_place()")
        .query((row, _) ->
            new Position(
                new HistoryMark(
                    row.getObject(1, UUID.class), row.getObject(2, UUID.class), row.getLong(3)),
                Standing.valueOf(row.getString(4))))
        .optional();
  }

  private void noticeMove() {
    jdbc.sql(
            "UPDATE commit_index SET place = database_place() WHERE place <> database_place() RETURNING value")
        .query(Long.class)
        .optional()
        .ifPresent(last -> {
          endTimeline(last);
          jdbc.sql("DELETE FROM roll_call").update();
          int called = jdbc.sql("INSERT INTO roll_call SELECT id FROM node WHERE ready").update();
          jdbc.sql(
                  "UPDATE commit_index SET standing = ?, moved_index = value WHERE standing <> 'HELD'")
              .param((called == 0 ? Standing.SETTLED : Standing.UNHEARD).name())
              .update();
        });
  }

  private void endTimeline(long last) {
    jdbc.sql("INSERT INTO past_timeline SELECT timeline, ? FROM commit_index").param(last).update();
    jdbc.sql("UPDATE commit_index SET timeline = gen_random_uuid(), began_at = now()").update();
  }
}
