package dev.steppe.api.job;

import dev.steppe.api.platform.db.Batches;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.CreationOrder;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.db.IdRange;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.JobKey;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Reads and writes a table whose rows each hold one document about a job, such as a deployment. */
public abstract class JobOwnedTable<T> {

  private final JdbcClient jdbc;
  private final Class<T> type;
  private final Topic topic;
  private final String select;
  private final String insert;
  private final String upsert;

  protected JobOwnedTable(String table, Class<T> type, Topic topic, JdbcClient jdbc) {

    this.jdbc = jdbc;
    this.type = type;
    this.topic = topic;
    this.select = "SELECT * FROM %s WHERE ".formatted(table);
    this.insert =
        """
        INSERT INTO %s (id, namespace, job_id, state, create_index, modify_index, created_at, modified_at)
        VALUES (?, ?, ?, ?::json, ?, ?, ?, ?)
        """
            .formatted(table);
    this.upsert =
        insert
            + """
            ON CONFLICT (id) DO UPDATE SET
              state = excluded.state, modify_index = excluded.modify_index, modified_at = excluded.modified_at
            RETURNING create_index, modify_index, created_at, modified_at\
            """;
  }

  public Optional<Stored<T>> find(UUID id) {
    return jdbc.sql(select + "id = ?").param(id).query((row, _) -> read(row)).optional();
  }

  /** Those of the documents that exist. */
  public List<Stored<T>> load(Collection<UUID> ids) {
    return ids.isEmpty()
        ? List.of()
        : jdbc.sql(select + "id = ANY (?)")
            .param(ids.toArray(UUID[]::new))
            .query((row, _) -> read(row))
            .list();
  }

  /** The namespace {@code *} means all of them. */
  public Stream<Stored<T>> list(String namespace, String idPrefix, CreationOrder from) {
    return IdRange.startingWith(idPrefix)
        .map(range ->
            stream(
                from,
                "id BETWEEN ? AND ? AND ? IN (namespace, '*')",
                range.first(),
                range.last(),
                namespace))
        .orElseGet(Stream::empty);
  }

  /** Newest first. */
  public Stream<Stored<T>> ofJob(JobKey job) {
    return stream(
        CreationOrder.NEWEST_FIRST, "namespace = ? AND job_id = ?", job.namespace(), job.id());
  }

  /** The first few of {@link #ofJob}, for which a whole batch would be too many. */
  public List<Stored<T>> newestOf(JobKey job, int limit) {
    return jdbc.sql(
            select + "namespace = ? AND job_id = ? ORDER BY create_index DESC, id DESC LIMIT ?")
        .params(job.namespace(), job.id(), limit)
        .query((row, _) -> read(row))
        .list();
  }

  private Stream<Stored<T>> stream(CreationOrder from, String condition, Object... arguments) {
    return Batches.read(
            from,
            at ->
                jdbc.sql(select + condition + at.sql())
                    .params(arguments)
                    .params(at.parameters())
                    .query((row, _) -> Map.entry(row.getObject("id", UUID.class), read(row)))
                    .list(),
            row -> from.at(row.getValue().createIndex(), row.getKey()))
        .map(Map.Entry::getValue);
  }

  private Stored<T> read(ResultSet row) throws SQLException {
    return Columns.stored(row, Documents.read(row.getString("state"), type));
  }

  /** {@linkplain Commit#queue Queues} a document that is new. */
  protected void add(
      Commit commit, UUID id, JobKey job, T value, Event.Kind kind, String eventType) {
    commit.queue(insert, columns(commit, id, job, value));
    var stored = new Stored<>(value, commit.index(), commit.index(), commit.now(), commit.now());
    announce(commit, id, job, stored, kind, eventType);
  }

  protected void save(
      Commit commit, UUID id, JobKey job, T value, Event.Kind kind, String eventType) {
    Stored<T> stored =
        jdbc.sql(upsert)
            .params(columns(commit, id, job, value))
            .query((row, _) -> Columns.stored(row, value))
            .single();
    announce(commit, id, job, stored, kind, eventType);
  }

  private static Object[] columns(Commit commit, UUID id, JobKey job, Object value) {
    OffsetDateTime now = Columns.timestamp(commit.now());
    return new Object[] {
      id,
      job.namespace(),
      job.id(),
      Documents.write(value),
      commit.index(),
      commit.index(),
      now,
      now
    };
  }

  private void announce(
      Commit commit, UUID id, JobKey job, Stored<T> stored, Event.Kind kind, String eventType) {
    commit.announce(
        new Event(
            kind,
            eventType,
            List.of(id.toString(), job.id()),
            job.namespace(),
            Documents.write(stored)));
    commit.touch(topic, Topic.job(job));
  }
}
