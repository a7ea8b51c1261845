package dev.steppe.sync.worker;

import dev.steppe.core.consul.ConsulAgent;
import dev.steppe.sync.sql.Lease;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Takes, renews and shares a worker's leases, over the one session whose end gives them away. */
record Leases(JdbcClient session, UUID holder) {
  /** How long a frozen or cut-off worker keeps its agents. */
  private static final Duration LIFETIME = Duration.ofSeconds(15);

  /**
   * An agent that workers serve.
   *
   * @param holder the worker that has its lease, or has asked for it
   * @param promised whether the lease is about to change hands
   */
  record Listed(ConsulAgent agent, @Nullable UUID holder, boolean failing, boolean promised) {}

  /** A lease that this worker holds, and whether another has asked for it. */
  record Held(Lease lease, boolean asked) {}

  List<Listed> list() {
    return session
        .sql(
            """
            SELECT url, host, coalesce(successor, holder), coalesce(failing, false), successor IS NOT NULL
            FROM consul_agent LEFT JOIN consul_lease ON agent = id WHERE node IS NULL ORDER BY id\
            """)
        .query((row, _) ->
            new Listed(
                new ConsulAgent(row.getString(1), row.getString(2), null),
                row.getObject(3, UUID.class),
                row.getBoolean(4),
                row.getBoolean(5)))
        .list();
  }

  /**
   * Of these agents' leases, renews those that this worker holds, takes those that are free, and
   * returns them all.
   *
   * @param failing the IDs of the agents that do not answer this worker
   */
  List<Held> claim(List<ConsulAgent> candidates, Set<String> failing) {
    Map<String, ConsulAgent> agents = new HashMap<>();
    candidates.forEach(agent -> agents.put(agent.id(), agent));
    return session
        .sql(
            """
            INSERT INTO consul_lease AS lease
            SELECT id, :holder, 1, pg_backend_pid(), now() + make_interval(secs => :seconds), id = ANY (:failing)
            FROM consul_agent WHERE id = ANY (:agents) ORDER BY id
            ON CONFLICT (agent) DO UPDATE
            SET term = lease.term + (lease.holder <> excluded.holder)::int, holder = excluded.holder,
                backend = excluded.backend, expires_at = excluded.expires_at, failing = excluded.failing,
                successor = CASE WHEN lease.holder = excluded.holder THEN lease.successor END
            WHERE lease.holder = excluded.holder OR lease.expires_at < now()
               OR NOT EXISTS (SELECT FROM pg_stat_activity WHERE pid = lease.backend)
            RETURNING agent, term, successor IS NOT NULL AS asked\
            """)
        .param("holder", holder)
        .param("seconds", LIFETIME.toSeconds())
        .param("agents", agents.keySet().toArray(String[]::new))
        .param("failing", failing.toArray(String[]::new))
        .query((row, _) ->
            new Held(
                new Lease(
                    Objects.requireNonNull(agents.get(row.getString("agent"))),
                    holder,
                    row.getLong("term")),
                row.getBoolean("asked")))
        .list();
  }

  /**
   * Asks for the leases whose holder cannot reach its agent, or has two more than this worker.
   *
   * @param reachable whether this worker could do better
   */
  void askForShare(List<Listed> listed, Predicate<ConsulAgent> reachable) {
    Map<UUID, Integer> load = new HashMap<>();
    listed.stream()
        .map(Listed::holder)
        .filter(Objects::nonNull)
        .forEach(worker -> load.merge(worker, 1, Integer::sum));
    for (Listed one : listed) {
      UUID other = one.holder();
      if (other == null || other.equals(holder) || one.promised()) {
        continue;
      }
      boolean overloaded = load.getOrDefault(other, 0) > load.getOrDefault(holder, 0) + 1;
      if ((one.failing() || overloaded) && reachable.test(one.agent())) {
        session
            .sql(
                "UPDATE consul_lease SET successor = ? WHERE agent = ? AND holder = ? AND successor IS NULL")
            .params(holder, one.agent().id(), other)
            .update();
        load.merge(other, -1, Integer::sum);
        load.merge(holder, 1, Integer::sum);
      }
    }
  }

  /** Gives a lease to the worker that asked for it. Call once nothing more is written under it. */
  void handOver(Lease lease) {
    session
        .sql(
            """
            UPDATE consul_lease SET holder = successor, successor = NULL, term = term + 1, failing = false
            WHERE agent = ? AND holder = ? AND successor IS NOT NULL\
            """)
        .params(lease.agent().id(), holder)
        .update();
  }
}
