package dev.steppe.api.job;

import dev.steppe.api.namespace.NamespaceOccupant;
import dev.steppe.api.platform.db.Batches;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.IdRange;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobMemory;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Preemption;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads jobs. */
@Component
@Order(0)
public class Jobs implements NamespaceOccupant {

  /** A job's row, which becomes a job once its current version is at hand. */
  private record Row(
      JobKey key, JobVersions.Header current, Function<Stored<JobVersion>, StoredJob> toJob) {}

  private final JdbcClient jdbc;
  private final JobVersions versions;

  Jobs(JdbcClient jdbc, JobVersions versions) {
    this.jdbc = jdbc;
    this.versions = versions;
  }

  public Optional<StoredJob> find(JobKey key) {
    return where("namespace = ? AND job.id = ?", key.namespace(), key.id()).stream().findFirst();
  }

  /** Those of the jobs that exist. */
  public List<StoredJob> load(List<JobKey> keys) {
    // PostgreSQL keeps its plan for one job, and makes that for a list anew each time.
    return keys.size() == 1
        ? find(keys.getFirst()).stream().toList()
        : where(
            "(namespace, job.id) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
            keys.stream().map(JobKey::namespace).toArray(String[]::new),
            keys.stream().map(JobKey::id).toArray(String[]::new));
  }

  public StoredJob get(JobKey key) {
    return find(key).orElseThrow(() -> Refusal.notFound("job"));
  }

  /** In order of namespace and ID. */
  public Stream<StoredJob> list(String namespace, String idPrefix) {
    return list(namespace, idPrefix, null, false);
  }

  /** The same from one job on, in either direction. */
  public Stream<StoredJob> list(
      String namespace, String idPrefix, @Nullable JobKey from, boolean reverse) {
    String sql =
        "%s AND starts_with(job.id, ?) AND (namespace COLLATE \"C\", job.id) %s (?, ?) ORDER BY namespace COLLATE \"C\" %3$s, job.id %3$s"
            .formatted(
                namespace.equals(NamespaceScope.ALL) ? "? = '*'" : "namespace COLLATE \"C\" = ?",
                reverse ? "<=" : ">=",
                reverse ? "DESC" : "ASC");
    // A tilde sorts after every namespace.
    JobKey start = Objects.requireNonNullElse(from, new JobKey(reverse ? "~" : "", ""));
    return Batches.map(
        Batches.read(
            start,
            at -> rows(sql + Batches.LIMIT, namespace, idPrefix, at.namespace(), at.id()),
            Row::key),
        this::complete);
  }

  /** Some of a job's children, newest first. */
  public List<StoredJob> children(JobKey parent, int offset, int limit) {
    return where(
        "namespace = ? AND parent_id = ? ORDER BY job.create_index DESC, job.id OFFSET ? LIMIT ?",
        parent.namespace(),
        parent.id(),
        offset,
        limit);
  }

  public List<StoredJob> withIncarnationIn(IdRange range) {
    return where("incarnation BETWEEN ? AND ?", range.first(), range.last());
  }

  /** The jobs of these namespaces that are not dead. */
  public List<StoredJob> aliveIn(List<String> namespaces) {
    return where(
        "namespace = ANY (?) AND job.status <> 'DEAD'", (Object) namespaces.toArray(String[]::new));
  }

  /** The room that jobs want from others. */
  public List<Preemption> preemptions() {
    return jdbc
        .sql("SELECT memory FROM job WHERE preempts ORDER BY namespace, id")
        .query((row, _) -> Documents.read(row.getString(1), JobMemory.class))
        .list()
        .stream()
        .flatMap(memory -> memory.preemptions().stream())
        .toList();
  }

  /** Those of the jobs that are not dead. */
  public Map<JobKey, Integer> priorities() {
    return jdbc
        .sql("SELECT namespace, id, priority FROM job WHERE status <> 'DEAD'")
        .query((row, _) -> Map.entry(new JobKey(row.getString(1), row.getString(2)), row.getInt(3)))
        .list()
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** When a child last succeeded, for each job of which any has. */
  public Map<JobKey, Instant> lastSuccesses() {
    return jdbc
        .sql("SELECT namespace, id, last_success_at FROM job WHERE last_success_at IS NOT NULL")
        .query((row, _) ->
            Map.entry(
                new JobKey(row.getString(1), row.getString(2)),
                Columns.instant(row, "last_success_at")))
        .list()
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The jobs that would take any further node that suits them. */
  public List<StoredJob> wantingNodes() {
    return where("(blocked_by IS NOT NULL OR on_every_node)");
  }

  /** The periodic jobs whose next launch has come. */
  public List<StoredJob> dueToLaunch(Instant now) {
    return where("next_launch_at <= ? ORDER BY next_launch_at", Columns.timestamp(now));
  }

  @Override
  public Optional<String> remainsIn(String namespace) {
    return jdbc.sql("SELECT id FROM job WHERE namespace = ? AND status <> 'DEAD' LIMIT 1")
        .param(namespace)
        .query(String.class)
        .optional()
        .map("non-terminal jobs, such as \"%s\""::formatted);
  }

  private List<StoredJob> where(String condition, Object... arguments) {
    return complete(rows(condition, arguments));
  }

  private List<Row> rows(String condition, Object... arguments) {
    return jdbc.sql(
            "SELECT job.*, v.id AS version_id, v.stable FROM job JOIN job_version v USING (incarnation, version) WHERE "
                + condition)
        .params(arguments)
        .query((row, _) -> read(row))
        .list();
  }

  private List<StoredJob> complete(List<Row> rows) {
    var current = versions.complete(rows.stream().map(Row::current).toList());
    List<StoredJob> jobs = new ArrayList<>();
    for (Row row : rows) {
      Stored<JobVersion> version = current.get(row.current().key());
      // Missing only if the job was purged between the two reads.
      if (version != null) {
        jobs.add(row.toJob().apply(version));
      }
    }
    return jobs;
  }

  private static Row read(ResultSet row) throws SQLException {
    JobVersions.Header current = JobVersions.Header.of(row);
    var key = new JobKey(row.getString("namespace"), row.getString("id"));
    var status = JobState.Status.valueOf(row.getString("status"));
    JobMemory memory = Documents.read(row.getString("memory"), JobMemory.class);
    UUID deployment = row.getObject("deployment_id", UUID.class);
    UUID blockedBy = row.getObject("blocked_by", UUID.class);
    OffsetDateTime launch = row.getObject("next_launch_at", OffsetDateTime.class);
    String token = row.getString("idempotency_token");
    long createIndex = row.getLong("create_index");
    long modifyIndex = row.getLong("modify_index");
    return new Row(
        key,
        current,
        version ->
            new StoredJob(
                key,
                current.key().incarnation(),
                version,
                status,
                memory,
                deployment,
                blockedBy,
                launch == null ? null : launch.toInstant(),
                token,
                createIndex,
                modifyIndex));
  }
}
