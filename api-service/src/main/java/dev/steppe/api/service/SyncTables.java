package dev.steppe.api.service;

import dev.steppe.api.scheduling.OutsideTags;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.consul.ConsulAgent;
import dev.steppe.core.consul.DesiredServices;
import dev.steppe.core.consul.Observation;
import dev.steppe.core.consul.StoredForm;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** The server's side of its whole contract with the sync loops. */
@Component
class SyncTables implements OutsideTags {

  /**
   * What has been asked of Consul for one allocation, and what was seen there.
   *
   * @param served whether a worker or the node holds the lease on the agent
   */
  record Row(ConsulAgent agent, DesiredServices desired, Observation seen, boolean served) {}

  /** A change to what is asked. */
  record Request(Allocation allocation, ConsulAgent agent, DesiredServices desired) {}

  private final JdbcTemplate jdbc;

  SyncTables(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  Map<UUID, Row> load(Collection<UUID> allocations) {
    Map<UUID, Row> rows = new HashMap<>();
    jdbc.query(
        """
        SELECT allocation_id, url, host, node, services, observation,
               coalesce(expires_at > now(), false) AS served
        FROM consul_desired
        JOIN consul_agent ON id = agent
        LEFT JOIN consul_observed USING (allocation_id)
        LEFT JOIN consul_lease USING (agent)
        WHERE allocation_id = ANY (?)\
        """,
        (ResultSet row) -> {
          rows.put(row.getObject("allocation_id", UUID.class), read(row));
        },
        (Object) allocations.toArray(UUID[]::new));
    return rows;
  }

  private static Row read(ResultSet row) throws SQLException {
    String observation = row.getString("observation");
    return new Row(
        new ConsulAgent(
            row.getString("url"), row.getString("host"), row.getObject("node", UUID.class)),
        StoredForm.DESIRED.read(row.getString("services")),
        observation == null ? Observation.NONE : StoredForm.OBSERVED.read(observation),
        row.getBoolean("served"));
  }

  /** Stores the requests, and wakes the workers once the transaction has committed. */
  void ask(List<Request> requests) {
    requests.stream().map(Request::agent).distinct().forEach(this::list);
    jdbc.batchUpdate(
        """
        INSERT INTO consul_desired (allocation_id, namespace, job_id, agent, services)
        VALUES (?, ?, ?, ?, ?::json)
        ON CONFLICT (allocation_id) DO UPDATE
        SET agent = excluded.agent, revision = excluded.revision, services = excluded.services\
        """,
        requests.stream().map(SyncTables::columns).toList());
  }

  /**
   * Makes an agent known to the workers, and wakes them. A node's own lease is not their concern.
   */
  void list(ConsulAgent agent) {
    jdbc.queryForList(
        """
        WITH listed AS (
          INSERT INTO consul_agent (id, url, host, node) VALUES (?, ?, ?, ?)
          ON CONFLICT (id) DO UPDATE SET asked_at = now() RETURNING id, node)
        SELECT pg_notify(?, id) FROM listed WHERE node IS NULL\
        """,
        agent.id(),
        agent.url(),
        agent.host(),
        agent.node(),
        ConsulAgent.DESIRED_CHANNEL);
  }

  /**
   * For each listed agent that is the workers' to serve, by ID: whether one holds it and is
   * answered.
   */
  Map<String, Boolean> servedByWorkers() {
    Map<String, Boolean> served = new HashMap<>();
    jdbc.query(
        """
        SELECT id, coalesce(expires_at > now() AND NOT failing, false)
        FROM consul_agent LEFT JOIN consul_lease ON agent = id WHERE node IS NULL\
        """,
        (ResultSet row) -> {
          served.put(row.getString(1), row.getBoolean(2));
        });
    return served;
  }

  private static Object[] columns(Request request) {
    Allocation allocation = request.allocation();
    return new Object[] {
      allocation.id(),
      allocation.job().namespace(),
      allocation.job().id(),
      request.agent().id(),
      StoredForm.DESIRED.write(request.desired())
    };
  }

  void forget(List<UUID> allocations) {
    if (!allocations.isEmpty()) {
      jdbc.update(
          "DELETE FROM consul_desired WHERE allocation_id = ANY (?)",
          (Object) allocations.toArray(UUID[]::new));
    }
  }

  @Override
  public Map<UUID, Map<String, List<String>>> of(Collection<UUID> allocations) {
    Map<UUID, Map<String, List<String>>> tags = new HashMap<>();
    RowCallbackHandler add =
        row -> {
          UUID allocation = row.getObject(1, UUID.class);
          StoredForm.OBSERVED.read(row.getString(2)).entries().stream()
              .filter(entry -> !entry.outsideTags().isEmpty())
              .forEach(entry ->
                  tags.computeIfAbsent(allocation, _ -> new TreeMap<>())
                      .merge(entry.name(), entry.outsideTags(), SyncTables::union));
        };
    if (!allocations.isEmpty()) {
      jdbc.query(
          "SELECT allocation_id, observation FROM consul_observed WHERE allocation_id = ANY (?)",
          add,
          (Object) allocations.toArray(UUID[]::new));
    }
    return tags;
  }

  private static List<String> union(List<String> some, List<String> more) {
    return Stream.concat(some.stream(), more.stream()).distinct().toList();
  }
}
