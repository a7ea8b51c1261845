package dev.steppe.sync;

import dev.steppe.core.consul.ConsulAgent;
import dev.steppe.core.consul.DesiredServices;
import dev.steppe.core.consul.Observation;
import dev.steppe.core.consul.StoredForm;
import dev.steppe.core.consul.Write;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One agent's rows, for the holder of its lease. Reads are cached, and writes are fenced. */
final class SyncStore {
  static final int WRITES_KEPT = 10_000;

  private static final String LEASE_HELD =
      """
      EXISTS (SELECT FROM consul_lease
              WHERE agent = :agent AND holder = :holder AND term = :term AND expires_at > now())
      """;

  /** What is wanted of one allocation, and what was last stored about it. */
  record Row(UUID allocation, long revision, DesiredServices desired, Observation observation) {
    private static final long NO_REVISION = 0;

    /** Stands in for an allocation that the database does not know. */
    static Row orphan(UUID allocation) {
      return new Row(allocation, NO_REVISION, DesiredServices.NONE, Observation.NONE);
    }

    boolean isOrphan() {
      return revision == NO_REVISION;
    }

    Row with(Observation next) {
      return new Row(allocation, revision, desired, next);
    }
  }

  private final JdbcClient jdbc;
  private final Lease lease;
  private final Map<UUID, Row> rows = new HashMap<>();

  SyncStore(JdbcClient jdbc, Lease lease) {
    this.jdbc = jdbc;
    this.lease = lease;
  }

  List<Row> rows() {
    Map<UUID, Long> revisions = new HashMap<>();
    sql("SELECT allocation_id, revision FROM consul_desired WHERE agent = :agent")
        .query((ResultSet row) -> {
          revisions.put(row.getObject(1, UUID.class), row.getLong(2));
        });
    rows.values().removeIf(row -> row.revision() != revisions.getOrDefault(row.allocation(), -1L));
    UUID[] stale =
        revisions.keySet().stream().filter(id -> !rows.containsKey(id)).toArray(UUID[]::new);
    if (stale.length > 0) {
      sql("""
      SELECT allocation_id, revision, services, observation
      FROM consul_desired LEFT JOIN consul_observed USING (allocation_id)
      WHERE agent = :agent AND allocation_id = ANY (:ids)\
      """)
          .param("ids", stale)
          .query((row, _) -> read(row))
          .list()
          .forEach(row -> rows.put(row.allocation(), row));
    }
    return List.copyOf(rows.values());
  }

  private static Row read(ResultSet row) throws SQLException {
    String observation = row.getString("observation");
    return new Row(
        row.getObject("allocation_id", UUID.class),
        row.getLong("revision"),
        StoredForm.DESIRED.read(row.getString("services")),
        observation == null ? Observation.NONE : StoredForm.OBSERVED.read(observation));
  }

  /** Those of the allocations that no agent is to hold anything for. One may have two URLs. */
  Set<UUID> unknown(Set<UUID> allocations) {
    Set<UUID> unknown = new HashSet<>(allocations);
    if (!unknown.isEmpty()) {
      sql("SELECT allocation_id FROM consul_desired WHERE allocation_id = ANY (:ids)")
          .param("ids", unknown.toArray(UUID[]::new))
          .query(UUID.class)
          .list()
          .forEach(unknown::remove);
    }
    return unknown;
  }

  /** Stores the observations that have changed, tells the servers, and says whether all went in. */
  boolean save(Collection<Row> next) {
    List<Row> changed =
        next.stream()
            .filter(row -> !row.isOrphan() && !row.equals(rows.get(row.allocation())))
            .toList();
    if (changed.isEmpty()) {
      return true;
    }
    // Whatever the outcome, these are read again unless they are known to have been stored.
    changed.forEach(row -> rows.remove(row.allocation()));
    long saved =
        sql("""
        WITH saved AS (
          INSERT INTO consul_observed
          SELECT allocation_id, observation::json
          FROM unnest(:ids::uuid[], :observations::text[]) AS given (allocation_id, observation)
          JOIN consul_desired USING (allocation_id)
          WHERE agent = :agent AND %s
          ON CONFLICT (allocation_id) DO UPDATE SET observation = excluded.observation
          RETURNING allocation_id),
        queued AS (INSERT INTO service_health_queue (allocation_id) SELECT * FROM saved)
        SELECT count(*), pg_notify(:channel, '') FROM saved\
        """
                .formatted(LEASE_HELD))
            .param("ids", changed.stream().map(Row::allocation).toArray(UUID[]::new))
            .param(
                "observations",
                changed.stream()
                    .map(row -> StoredForm.OBSERVED.write(row.observation()))
                    .toArray(String[]::new))
            .param("channel", ConsulAgent.HEALTH_CHANNEL)
            .query((row, _) -> row.getLong(1))
            .single();
    if (saved == changed.size()) {
      changed.forEach(row -> rows.put(row.allocation(), row));
    }
    return saved == changed.size();
  }

  /** Whether the lease is still ours and the row still current. Consul cannot check either. */
  boolean mayWrite(Row row) {
    return sql("""
    SELECT :revision = coalesce(
      (SELECT revision FROM consul_desired WHERE allocation_id = :allocation), 0) AND
    """
            + LEASE_HELD)
        .param("revision", row.revision())
        .param("allocation", row.allocation())
        .query(Boolean.class)
        .single();
  }

  void record(UUID allocation, Write write, @Nullable String error) {
    String action =
        switch (write) {
          case Write.Register _ -> "register";
          case Write.RemoveCheck _ -> "remove-check";
          case Write.Deregister _ -> "deregister";
        };
    jdbc.sql(
            """
            WITH logged AS (
              INSERT INTO consul_write
                (allocation_id, namespace, job_id, service_id, service_name, action, cause, detail, error)
              SELECT :allocation, namespace, job_id, :service, :name, :action, :cause, :detail, :error
              FROM (SELECT) AS one LEFT JOIN consul_desired ON allocation_id = :allocation
              RETURNING id),
            forgotten AS (DELETE FROM consul_write WHERE id <= (SELECT id FROM logged) - :kept)
            INSERT INTO consul_write_total AS sum VALUES (:cause, :failed, 1)
            ON CONFLICT (cause, failed) DO UPDATE SET total = sum.total + 1\
            """)
        .param("allocation", allocation)
        .param("service", storable(write.serviceId()))
        .param("name", storable(write.serviceName()))
        .param("action", action)
        .param("cause", write.reason().cause().name().toLowerCase(Locale.ROOT))
        .param("detail", storable(write.reason().detail()))
        .param("error", error == null ? null : storable(error))
        .param("failed", error != null)
        .param("kept", WRITES_KEPT)
        .update();
  }

  private static String storable(String text) {
    return text.replace('\0', '\uFFFD');
  }

  private JdbcClient.StatementSpec sql(String sql) {
    return jdbc.sql(sql)
        .param("agent", lease.agent().id())
        .param("holder", lease.holder())
        .param("term", lease.term());
  }
}
