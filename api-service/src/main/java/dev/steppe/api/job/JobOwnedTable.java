package dev.steppe.api.job;

import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.DocumentRow;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.db.IdRange;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.JobKey;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Reads and writes the documents of a table of {@link JobOwnedRow}s. */
public abstract class JobOwnedTable<T> {
  private final JobOwnedRows<? extends JobOwnedRow<T>> rows;
  private final JdbcClient jdbc;
  private final Class<T> type;
  private final Topic topic;
  private final String select;
  private final String insert;
  private final String upsert;

  protected JobOwnedTable(
      String table,
      Class<T> type,
      Topic topic,
      JobOwnedRows<? extends JobOwnedRow<T>> rows,
      JdbcClient jdbc) {
    this.rows = rows;
    this.jdbc = jdbc;
    this.type = type;
    this.topic = topic;
    this.select = "SELECT * FROM %s WHERE id = ?".formatted(table);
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

  /** Without JPA, because every decision and every client that follows a rollout calls this. */
  public Optional<Stored<T>> find(UUID id) {
    return jdbc.sql(select)
        .param(id)
        .query((row, _) -> Columns.stored(row, Documents.read(row.getString("state"), type)))
        .optional();
  }

  /** Those of the documents that exist. */
  public List<Stored<T>> load(Collection<UUID> ids) {
    return rows.findByIdIn(ids).stream().map(DocumentRow::read).toList();
  }

  /** In order of ID. The namespace {@code *} means all of them. */
  public List<Stored<T>> list(String namespace, String idPrefix) {
    return IdRange.startingWith(idPrefix).stream()
        .flatMap(range -> rows.findByIdBetweenOrderById(range.first(), range.last()).stream())
        .filter(row -> namespace.equals("*") || namespace.equals(row.namespace))
        .map(DocumentRow::read)
        .toList();
  }

  /** Newest first. */
  public List<Stored<T>> ofJob(JobKey job) {
    return rows.findByNamespaceAndJobIdOrderByCreateIndexDesc(job.namespace(), job.id()).stream()
        .map(DocumentRow::read)
        .toList();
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
