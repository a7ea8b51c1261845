package dev.steppe.api.service;

import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.consul.StoredForm;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.wire.service.ServiceRegistration;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The instances of both providers that should be registered now. Lists are in order of ID. */
@Component
class ServiceInstances {
  /** Moves when an instance whose provider is {@code nomad} comes, changes or goes. */
  static final Topic CATALOG = new Topic("services");

  private static final int MAX_NAME_CHARS = 512;

  record Row(
      ServiceInstance instance,
      UUID allocation,
      JobKey job,
      UUID node,
      String datacenter,
      long createIndex,
      long modifyIndex) {

    static Row of(ServiceInstance instance, AssignedAllocation assigned, Commit commit) {
      return new Row(
          instance,
          assigned.allocation().id(),
          assigned.allocation().job(),
          assigned.node().id(),
          assigned.node().profile().datacenter(),
          commit.index(),
          commit.index());
    }

    Row createdAt(long index) {
      return new Row(instance, allocation, job, node, datacenter, index, modifyIndex);
    }
  }

  private final JdbcTemplate jdbc;

  ServiceInstances(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  /** The namespace may be {@code *}. */
  List<Row> inNamespace(String namespace) {
    return where("? IN (namespace, '*')", namespace);
  }

  /** A service of one provider, and a job that has an instance of it. */
  record Offer(JobKey job, String name, boolean inConsul) {}

  /** The namespace may be {@code *}. */
  List<Offer> offers(String namespace) {
    return jdbc.query(
        "SELECT DISTINCT namespace, job_id, name, in_consul FROM service_instance WHERE ? IN (namespace, '*')",
        (row, _) ->
            new Offer(
                new JobKey(row.getString(1), row.getString(2)),
                row.getString(3),
                row.getBoolean(4)),
        namespace);
  }

  List<Row> named(String namespace, Collection<String> names) {
    return where("namespace = ? AND name = ANY (?)", namespace, names.toArray(String[]::new));
  }

  List<Row> named(String namespace, String name) {
    return where("namespace = ? AND name = ?", namespace, nameColumn(name));
  }

  List<Row> ofJob(JobKey job) {
    return where("namespace = ? AND job_id = ?", job.namespace(), job.id());
  }

  List<Row> ofAllocations(Collection<UUID> allocations) {
    return where("allocation_id = ANY (?)", (Object) allocations.toArray(UUID[]::new));
  }

  /** Makes {@code due} all that these allocations have, writing only the difference. */
  void replace(Commit commit, Collection<UUID> allocations, List<Row> due) {
    Map<String, Row> gone = new HashMap<>();
    ofAllocations(allocations).forEach(row -> gone.put(row.instance().id(), row));
    List<Row> changed = new ArrayList<>();
    for (Row row : due) {
      Row before = gone.remove(row.instance().id());
      if (before == null
          || !before.instance().equals(row.instance())
          || !before.datacenter().equals(row.datacenter())) {
        changed.add(row);
        if (before != null && row.instance().inConsul()) {
          announce(commit, "ServiceDeregistration", before);
        }
        announce(
            commit,
            "ServiceRegistration",
            before == null ? row : row.createdAt(before.createIndex()));
      }
    }
    gone.values().forEach(row -> announce(commit, "ServiceDeregistration", row));
    if (!gone.isEmpty()) {
      jdbc.update(
          "DELETE FROM service_instance WHERE id = ANY (?)",
          (Object) gone.keySet().toArray(String[]::new));
    }
    jdbc.batchUpdate(
        """
        INSERT INTO service_instance VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?::json, ?, ?)
        ON CONFLICT (id) DO UPDATE
        SET datacenter = excluded.datacenter, in_consul = excluded.in_consul,
            instance = excluded.instance, modify_index = excluded.modify_index\
        """,
        changed.stream().map(ServiceInstances::columns).toList());
  }

  private static void announce(Commit commit, String type, Row row) {
    if (!row.instance().inConsul()) {
      ServiceRegistration view = NomadCatalog.registration(row);
      List<String> keys = List.of(view.id(), view.jobId(), view.serviceName());
      commit.announce(
          new Event(Event.Kind.SERVICE, type, keys, view.namespace(), Documents.write(view)));
      commit.touch(CATALOG);
    }
  }

  private static Object[] columns(Row row) {
    return new Object[] {
      row.instance().id(),
      row.allocation(),
      row.job().namespace(),
      row.job().id(),
      row.node(),
      row.datacenter(),
      nameColumn(row.instance().name()),
      row.instance().inConsul(),
      StoredForm.INSTANCE.write(row.instance()),
      row.createIndex(),
      row.modifyIndex()
    };
  }

  /** An interpolated name can be anything, and must not fail the commit of a node's report. */
  static String nameColumn(String name) {
    return name.substring(0, Math.min(name.length(), MAX_NAME_CHARS)).replace('\0', '\uFFFD');
  }

  private List<Row> where(String condition, Object... arguments) {
    return jdbc.query(
        "SELECT * FROM service_instance WHERE %s ORDER BY id".formatted(condition),
        (row, _) -> read(row),
        arguments);
  }

  private static Row read(ResultSet row) throws SQLException {
    return new Row(
        StoredForm.INSTANCE.read(row.getString("instance")),
        row.getObject("allocation_id", UUID.class),
        new JobKey(row.getString("namespace"), row.getString("job_id")),
        row.getObject("node_id", UUID.class),
        row.getString("datacenter"),
        row.getLong("create_index"),
        row.getLong("modify_index"));
  }
}
