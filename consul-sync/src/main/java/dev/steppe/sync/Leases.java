package dev.steppe.sync;

import dev.steppe.core.consul.ConsulAgent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Takes and renews a worker's leases, over the one session whose end gives them away. */
record Leases(JdbcClient session, UUID holder) {
  /** How long a frozen or cut-off worker keeps its agents. */
  private static final Duration LIFETIME = Duration.ofSeconds(15);

  /** Renews the leases that this worker holds, takes those that are free, and returns them all. */
  List<Lease> claim() {
    Map<String, ConsulAgent> agents = new HashMap<>();
    session.sql("SELECT url, host FROM consul_agent").query(ConsulAgent.class).list().stream()
        .map(Objects::requireNonNull)
        .filter(agent -> agent.host() == null || isThisMachine(agent.host()))
        .forEach(agent -> agents.put(agent.id(), agent));
    return session
        .sql(
            """
            INSERT INTO consul_lease AS lease
            SELECT id, :holder, 1, pg_backend_pid(), now() + make_interval(secs => :seconds)
            FROM consul_agent WHERE id = ANY (:agents) ORDER BY id
            ON CONFLICT (agent) DO UPDATE
            SET term = lease.term + (lease.holder <> excluded.holder)::int, holder = excluded.holder,
                backend = excluded.backend, expires_at = excluded.expires_at
            WHERE lease.holder = excluded.holder OR lease.expires_at < now()
               OR NOT EXISTS (SELECT FROM pg_stat_activity WHERE pid = lease.backend)
            RETURNING agent, term\
            """)
        .param("holder", holder)
        .param("seconds", LIFETIME.toSeconds())
        .param("agents", agents.keySet().toArray(String[]::new))
        .query((row, _) ->
            new Lease(
                Objects.requireNonNull(agents.get(row.getString("agent"))),
                holder,
                row.getLong("term")))
        .list();
  }

  private static boolean isThisMachine(String host) {
    try {
      InetAddress address = InetAddress.ofLiteral(host);
      return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }
}
