package dev.steppe.api.platform.db;

import dev.steppe.api.platform.watch.Topic;
import java.time.Instant;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.core.type.TypeReference;

/**
 * Keeps the events of each commit for a while, so that any server can stream them from any index.
 */
@Component
public class EventLog {
  public static final Topic TOPIC = new Topic("events");

  private static final int COMMITS_PER_READ = 20;
  private static final TypeReference<List<Event>> EVENTS = new TypeReference<>() {};

  /** The events of one commit. */
  public record Batch(long index, List<Event> events) {}

  private final JdbcClient jdbc;

  EventLog(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** The next few commits that had events, in order. */
  public List<Batch> after(long index) {
    return jdbc.sql(
            "SELECT commit_index, events FROM event_batch WHERE commit_index > ? ORDER BY commit_index LIMIT ?")
        .params(index, COMMITS_PER_READ)
        .query((row, _) -> new Batch(row.getLong(1), Documents.read(row.getString(2), EVENTS)))
        .list();
  }

  /** The index from which on no event has been deleted. */
  public long completeFrom() {
    return jdbc.sql("SELECT commit_index + 1 FROM event_horizon").query(Long.class).single();
  }

  public void deleteBefore(Instant cutoff) {
    jdbc.sql(
            """
            WITH deleted AS (DELETE FROM event_batch WHERE at < ? RETURNING commit_index)
            UPDATE event_horizon SET commit_index = greatest(commit_index, (SELECT max(commit_index) FROM deleted))
            WHERE EXISTS (SELECT FROM deleted)\
            """)
        .param(Columns.timestamp(cutoff))
        .update();
  }

  void append(Commit commit) {
    if (!commit.events().isEmpty()) {
      commit.queue(
          "INSERT INTO event_batch VALUES (?, ?, ?::json)",
          commit.index(),
          Columns.timestamp(commit.now()),
          Documents.write(commit.events()));
      commit.touch(TOPIC);
    }
  }
}
