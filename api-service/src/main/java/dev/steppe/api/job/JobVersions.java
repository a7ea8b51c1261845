package dev.steppe.api.job;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobFormat;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads job versions. Only their stability ever changes, so the rest is parsed once and kept. */
@Component
public class JobVersions {
  /** A parsed job takes a few times the size of its JSON. */
  private static final long CACHED_JSON_CHARS =
      Math.min(32_000_000, Runtime.getRuntime().maxMemory() / 32);

  /** All of a version that has to be read each time. */
  record Header(UUID id, VersionKey key, boolean stable) {
    static Header of(ResultSet row) throws SQLException {
      return new Header(
          row.getObject("version_id", UUID.class),
          new VersionKey(row.getObject("incarnation", UUID.class), row.getLong("version")),
          row.getBoolean("stable"));
    }
  }

  /** A version without its job, which is costly to read. */
  public record Outline(long number, boolean stable, Provenance provenance, Instant submittedAt) {}

  private record Parsed(Stored<JobVersion> version, int jsonChars) {}

  private final JdbcClient jdbc;

  // By row ID, not by number: a commit that rolls back gives its number to another version.
  private final Cache<UUID, Parsed> cache =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_JSON_CHARS)
          .weigher((UUID _, Parsed parsed) -> parsed.jsonChars())
          .build();

  JobVersions(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public Optional<Stored<JobVersion>> find(VersionKey key) {
    return Optional.ofNullable(load(List.of(key)).get(key));
  }

  /** The version that a caller has named. */
  public JobVersion get(StoredJob job, long number) {
    return find(job.versionKey(number))
        .map(Stored::value)
        .orElseThrow(() ->
            Refusal.invalid(
                "Job \"%s\" has no such version. Its versions are 0 to %d."
                    .formatted(job.key().id(), job.version().value().number())));
  }

  /** Those of the versions that exist. */
  public Map<VersionKey, Stored<JobVersion>> load(Collection<VersionKey> keys) {
    if (keys.isEmpty()) {
      return Map.of();
    }
    List<VersionKey> distinct = keys.stream().distinct().toList();
    return complete(
        jdbc.sql(
                """
                SELECT id AS version_id, incarnation, version, stable
                FROM job_version JOIN unnest(?::uuid[], ?::bigint[]) AS wanted (incarnation, version)
                USING (incarnation, version)\
                """)
            .param(distinct.stream().map(VersionKey::incarnation).toArray(UUID[]::new))
            .param(distinct.stream().map(VersionKey::number).toArray(Long[]::new))
            .query((row, _) -> Header.of(row))
            .list());
  }

  /** Some versions of a job, newest first. */
  public List<Outline> history(StoredJob job, int offset, int limit) {
    return jdbc.sql(
            """
            SELECT version, stable, origin, provenance, submitted_at FROM job_version
            WHERE incarnation = ? ORDER BY version DESC OFFSET ? LIMIT ?\
            """)
        .params(job.incarnation(), offset, limit)
        .query((row, _) ->
            new Outline(
                row.getLong("version"),
                row.getBoolean("stable"),
                provenance(row),
                Columns.instant(row, "submitted_at")))
        .list();
  }

  Optional<Provenance> provenance(VersionKey key) {
    return jdbc.sql(
            "SELECT origin, provenance FROM job_version WHERE incarnation = ? AND version = ?")
        .params(key.incarnation(), key.number())
        .query((row, _) -> provenance(row))
        .optional();
  }

  private static Provenance provenance(ResultSet row) throws SQLException {
    String stored = row.getString("provenance");
    return stored == null
        ? Provenance.of(Documents.read(row.getString("origin"), JobVersion.Origin.class))
        : Documents.read(stored, Provenance.class);
  }

  /** Counts a job's versions, but no further than {@code most}. */
  public int count(StoredJob job, long most) {
    return numbers(job, job.version().value().number(), most).size();
  }

  /** The numbers of a job's versions, counting down from {@code newest}. */
  List<Long> numbers(StoredJob job, long newest, long limit) {
    return jdbc.sql(
            "SELECT version FROM job_version WHERE incarnation = ? AND version <= ? ORDER BY version DESC LIMIT ?")
        .params(job.incarnation(), newest, limit)
        .query((row, _) -> row.getLong(1))
        .list();
  }

  /** The text that the version was submitted as, or that it inherited. */
  public Optional<JobSource> source(VersionKey key) {
    return jdbc.sql(
            "SELECT source FROM job_version WHERE incarnation = ? AND version = ? AND source IS NOT NULL")
        .params(key.incarnation(), key.number())
        .query(String.class)
        .optional()
        .map(json -> Documents.read(json, JobSource.class));
  }

  /** The numbers of a job's latest versions that have a text, newest first. */
  public List<Long> numbersWithSource(StoredJob job, int limit) {
    return jdbc.sql(
            """
            SELECT version FROM job_version WHERE incarnation = ? AND source IS NOT NULL
            ORDER BY version DESC LIMIT ?\
            """)
        .params(job.incarnation(), limit)
        .query((row, _) -> row.getLong("version"))
        .list();
  }

  /** The newest text of this version or an earlier one. */
  public Optional<JobSource> lastSource(VersionKey key) {
    return jdbc.sql(
            """
            SELECT source FROM job_version
            WHERE incarnation = ? AND version <= ? AND source IS NOT NULL
            ORDER BY version DESC LIMIT 1\
            """)
        .params(key.incarnation(), key.number())
        .query(String.class)
        .optional()
        .map(json -> Documents.read(json, JobSource.class));
  }

  Map<VersionKey, Stored<JobVersion>> complete(List<Header> headers) {
    Map<UUID, Parsed> parsed = cache.getAll(headers.stream().map(Header::id).toList(), this::parse);
    Map<VersionKey, Stored<JobVersion>> versions = new LinkedHashMap<>();
    for (Header header : headers) {
      Parsed found = parsed.get(header.id());
      if (found != null) {
        versions.put(
            header.key(),
            found.version().with(found.version().value().withStable(header.stable())));
      }
    }
    return versions;
  }

  private Map<UUID, Parsed> parse(Set<? extends UUID> ids) {
    Map<UUID, Parsed> parsed = new HashMap<>();
    RowCallbackHandler add = row -> parsed.put(row.getObject("id", UUID.class), parse(row));
    jdbc.sql(
            """
            SELECT id, version, spec, expansion, origin, create_index, submitted_at
            FROM job_version WHERE id = ANY (?)\
            """)
        .param(ids.toArray(UUID[]::new))
        .query(add);
    return parsed;
  }

  private static Parsed parse(ResultSet row) throws SQLException {
    String spec = row.getString("spec");
    String expansion = row.getString("expansion");
    Job job = readJob(spec);
    var version =
        new JobVersion(
            row.getLong("version"),
            job,
            expansion == null ? job : readJob(expansion),
            Columns.instant(row, "submitted_at"),
            false,
            Documents.read(row.getString("origin"), JobVersion.Origin.class));
    return new Parsed(
        madeOnce(row, version), spec.length() + (expansion == null ? 0 : expansion.length()));
  }

  private static Job readJob(String stored) {
    try {
      return JobFormat.read(stored);
    } catch (DiagnosticsException e) {
      throw Documents.newer("a job with a field or value that is unknown here");
    }
  }

  static <T> Stored<T> madeOnce(ResultSet row, T value) throws SQLException {
    long index = row.getLong("create_index");
    Instant at = Columns.instant(row, "submitted_at");
    return new Stored<>(value, index, index, at, at);
  }
}
