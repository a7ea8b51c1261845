package dev.steppe.api.store;

import dev.steppe.core.cluster.JobKey;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Reads and writes the documents of a table of {@link JobOwnedRow}s. */
public abstract class JobOwnedTable<T> {
  private final JobOwnedRows<?> rows;
  private final JdbcClient jdbc;
  private final Class<T> type;
  private final Topic topic;
  private final String upsert;

  protected JobOwnedTable(
      String table, Class<T> type, Topic topic, JobOwnedRows<?> rows, JdbcClient jdbc) {
    this.rows = rows;
    this.jdbc = jdbc;
    this.type = type;
    this.topic = topic;
    this.upsert =
        """
        INSERT INTO %s (id, namespace, job_id, state, create_index, modify_index, created_at, modified_at)
        VALUES (:id, :namespace, :job, :state::json, :index, :index, :now, :now)
        ON CONFLICT (id) DO UPDATE SET state = :state::json, modify_index = :index, modified_at = :now
        RETURNING create_index, modify_index, created_at, modified_at\
        """
            .formatted(table);
  }

  public Optional<Stored<T>> find(UUID id) {
    return rows.findById(id).map(row -> row.read(type));
  }

  /** Those of the documents that exist. */
  public List<Stored<T>> load(Collection<UUID> ids) {
    return rows.findByIdIn(ids).stream().map(row -> row.read(type)).toList();
  }

  /** In order of ID. The namespace {@code *} means all of them. */
  public List<Stored<T>> list(String namespace, String idPrefix) {
    return IdRange.startingWith(idPrefix).stream()
        .flatMap(range -> rows.findByIdBetweenOrderById(range.first(), range.last()).stream())
        .filter(row -> namespace.equals("*") || namespace.equals(row.namespace))
        .map(row -> row.read(type))
        .toList();
  }

  /** Newest first. */
  public List<Stored<T>> ofJob(JobKey job) {
    return rows.findByNamespaceAndJobIdOrderByCreateIndexDesc(job.namespace(), job.id()).stream()
        .map(row -> row.read(type))
        .toList();
  }

  protected void save(
      Commit commit, UUID id, JobKey job, T value, Event.Kind kind, String eventType) {
    Stored<T> stored =
        jdbc.sql(upsert)
            .param("id", id)
            .param("namespace", job.namespace())
            .param("job", job.id())
            .param("state", Documents.write(value))
            .param("index", commit.index())
            .param("now", Columns.timestamp(commit.now()))
            .query((row, _) -> Columns.stored(row, value))
            .single();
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
