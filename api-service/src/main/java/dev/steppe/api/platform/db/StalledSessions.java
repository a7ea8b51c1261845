package dev.steppe.api.platform.db;

import dev.steppe.api.platform.background.PeriodicTask;
import java.sql.ResultSet;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Ends the database session of a server or worker that froze or was cut off while it held a lock
 * that others wait for. PostgreSQL's own timeouts miss one that fell silent within a statement.
 */
@Component
class StalledSessions implements PeriodicTask {
  private static final Logger log = LoggerFactory.getLogger(StalledSessions.class);
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final JdbcClient jdbc;

  StalledSessions(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @Override
  public void run() {
    endThoseSilentFor(PATIENCE);
  }

  void endThoseSilentFor(Duration patience) {
    jdbc.sql(
            """
            SELECT application_name, host(client_addr), pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE datname = current_database() AND usename = current_user AND application_name LIKE 'steppe %'
              AND wait_event_type = 'Client' AND state_change < now() - ? * interval '1 millisecond'
              AND pid IN (
                SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity WHERE wait_event_type = 'Lock')\
            """)
        .param(patience.toMillis())
        .query((ResultSet row) -> {
          log.warn(
              "Ended a database session of the {} at {}, which held others up and was silent for {} s",
              row.getString(1),
              row.getString(2),
              patience.toSeconds());
        });
  }
}
