package dev.steppe.api.node;

import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.SharedCommit;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.overload.SharedStatement;
import dev.steppe.core.cluster.Node;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Records when each node was heard, for {@link HeartbeatMonitor} to judge. */
@Component
class Heartbeats {
  private final JdbcClient jdbc;
  private final HeartbeatSettings settings;
  private final SharedStatement<UUID, UUID> heard =
      SharedStatement.vital("heartbeats", Duration.ofMillis(40), this::recordAll);
  private final SharedCommit<UUID, UUID> returning;

  Heartbeats(JdbcClient jdbc, Commits commits, NodeWriter writer, HeartbeatSettings settings) {
    this.jdbc = jdbc;
    this.settings = settings;
    this.returning =
        SharedCommit.evenOnHold(
            "returning-nodes",
            commits,
            (commit, ids) -> {
              writer.mark(commit, ids, Node.Status.READY);
              return ids;
            });
  }

  /** For a node that registers, within its commit. */
  void begin(UUID node) {
    jdbc.sql(
            "INSERT INTO node_heartbeat VALUES (?, now()) ON CONFLICT (node_id) DO UPDATE SET seen_at = now()")
        .param(node)
        .update();
  }

  /** For a sign of life that follows no heartbeat, and so cannot be late. */
  void refresh(UUID node) {
    jdbc.sql("UPDATE node_heartbeat SET seen_at = now() WHERE node_id = ?").param(node).update();
  }

  void record(UUID node) {
    heard.ask(node);
  }

  /** Makes a node that was down ready again. */
  void bringBack(UUID node) {
    // Thousands may come back at once, and must not keep the others' heartbeats out meanwhile.
    ActiveRequest.stayOpen();
    returning.submit(node);
  }

  /** Whoever has a row locked is stamping it too, and must not hold up the other nodes. */
  private List<UUID> recordAll(List<UUID> ids) {
    jdbc.sql(
            """
            UPDATE node_heartbeat SET seen_at = now(),
              late_at = CASE WHEN seen_at < now() - ? * interval '1 millisecond' THEN now() ELSE late_at END
            WHERE node_id = ANY (ARRAY(
              SELECT node_id FROM node_heartbeat WHERE node_id = ANY (?) FOR UPDATE SKIP LOCKED))\
            """)
        .param(settings.heartbeatTtl().toMillis() / 2)
        .param(ids.toArray(UUID[]::new))
        .update();
    return ids;
  }
}
