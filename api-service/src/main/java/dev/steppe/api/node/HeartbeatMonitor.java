package dev.steppe.api.node;

import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.ServerLease;
import dev.steppe.core.cluster.Node;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Marks nodes down once they have been silent for a whole period in which a server was listening.
 */
@Component
class HeartbeatMonitor implements PeriodicTask {
  private static final Logger log = LoggerFactory.getLogger(HeartbeatMonitor.class);

  /** For this many heartbeat periods, a silence may be taken for the servers' fault. */
  private static final int PERIODS_OF_DOUBT = 15;

  /** Fewer late nodes than this have troubles of their own. */
  private static final int FEWEST_LATE = 10;

  private final JdbcClient jdbc;
  private final Commits commits;
  private final ServerLease lease;
  private final NodeWriter writer;
  private final HeartbeatSettings settings;
  private long nextWarning = System.nanoTime();

  HeartbeatMonitor(
      JdbcClient jdbc,
      Commits commits,
      ServerLease lease,
      NodeWriter writer,
      HeartbeatSettings settings) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.lease = lease;
    this.writer = writer;
    this.settings = settings;
  }

  @Override
  public void run() {
    if (nobodyIsHeard()) {
      lease.interrupt();
      return;
    }
    if (silent().isEmpty()) {
      return;
    }
    commits.run(commit -> {
      List<UUID> ids = silent();
      for (UUID id : ids) {
        log.warn(
            "Node {} has sent no heartbeat for {} s, and counts as down",
            id,
            settings.heartbeatTtl().toSeconds());
      }
      writer.mark(commit, ids, Node.Status.DOWN);
    });
  }

  /** Several nodes seldom fail at once, and if they all have, their work has nowhere to go. */
  private boolean nobodyIsHeard() {
    return jdbc.sql(
            """
            SELECT count(*) > 1 AND extract(epoch FROM now() - max(seen_at)) * 1000 BETWEEN :quiet AND :doubt
            FROM node JOIN node_heartbeat ON node_id = id WHERE ready AND NOT EXISTS (
              SELECT FROM node_heartbeat WHERE seen_at > now() - :quiet * interval '1 millisecond'
                AND (SELECT ready FROM node WHERE id = node_id))\
            """)
        .param("quiet", settings.heartbeatInterval().toMillis() * 3 / 2)
        .param("doubt", settings.heartbeatTtl().toMillis() * PERIODS_OF_DOUBT)
        .query(Boolean.class)
        .single();
  }

  /**
   * Dead nodes are not heard at all, so when many are heard late, heartbeats are being held up or
   * refused. Counting the unluckiest as down would add their work to the servers' load.
   */
  private boolean manyAreLate() {
    return jdbc.sql(
            """
            SELECT count(*) FILTER (WHERE late_at > since) >= greatest(?, count(*) / 100)
            FROM node_heartbeat, (SELECT now() - ? * interval '1 millisecond') period (since)
            WHERE seen_at > since\
            """)
        .params(FEWEST_LATE, settings.heartbeatTtl().toMillis())
        .query(Boolean.class)
        .single();
  }

  private List<UUID> silent() {
    Duration period = settings.heartbeatTtl();
    List<UUID> silent = silentFor(period);
    if (silent.isEmpty() || !manyAreLate()) {
      return silent;
    }
    warnOfDoubt(silent.size());
    return silentFor(period.multipliedBy(PERIODS_OF_DOUBT));
  }

  private void warnOfDoubt(int silent) {
    if (System.nanoTime() - nextWarning >= 0) {
      nextWarning = System.nanoTime() + Duration.ofMinutes(1).toNanos();
      log.warn("Many heartbeats arrive late, so {} silent nodes do not count as down yet", silent);
    }
  }

  private List<UUID> silentFor(Duration time) {
    return jdbc.sql(
            """
            SELECT id FROM node WHERE ready AND id = ANY (ARRAY(
              SELECT node_id FROM node_heartbeat WHERE greatest(seen_at, ?) < (SELECT now() - ? * interval '1 millisecond')))\
            """)
        .params(Columns.timestamp(lease.watchingSince()), time.toMillis())
        .query((row, _) -> row.getObject(1, UUID.class))
        .list();
  }
}
