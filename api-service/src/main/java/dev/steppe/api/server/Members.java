package dev.steppe.api.server;

import dev.steppe.api.platform.background.PeriodicTask;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps this server in the list of servers, and reads that list. */
@Component
class Members implements PeriodicTask {
  private static final Logger log = LoggerFactory.getLogger(Members.class);

  private final JdbcClient jdbc;
  private final LocalServer self;
  private volatile boolean left;

  Members(JdbcClient jdbc, LocalServer self) {
    this.jdbc = jdbc;
    this.self = self;
  }

  List<Member> list() {
    return jdbc.sql(
            """
            SELECT host, port, version, seen_at > now() - interval '20 seconds' AS alive
            FROM server_heartbeat ORDER BY host, port\
            """)
        .query((row, _) ->
            new Member(
                row.getString("host"),
                row.getInt("port"),
                row.getString("version"),
                row.getBoolean("alive")))
        .list();
  }

  /** Whether no live server is listed before this one. */
  boolean comesFirst() {
    return list().stream()
        .filter(Member::alive)
        .findFirst()
        .map(first -> first.authority().equals(self.member().authority()))
        .orElse(true);
  }

  @Override
  @EventListener(ApplicationReadyEvent.class)
  public synchronized void run() {
    if (left) {
      return;
    }
    Member member = self.member();
    jdbc.sql(
            """
            INSERT INTO server_heartbeat VALUES (?, ?, ?, now())
            ON CONFLICT (host, port) DO UPDATE SET version = excluded.version, seen_at = now()\
            """)
        .params(member.host(), member.port(), member.version())
        .update();
    jdbc.sql("DELETE FROM server_heartbeat WHERE seen_at < now() - interval '1 day'").update();
  }

  @Override
  public Duration interval() {
    return Duration.ofSeconds(5);
  }

  @EventListener(ContextClosedEvent.class)
  synchronized void leave() {
    left = true;
    try {
      jdbc.sql("DELETE FROM server_heartbeat WHERE host = ? AND port = ?")
          .params(self.member().host(), self.member().port())
          .update();
    } catch (DataAccessException e) {
      log.warn("Could not leave the list of servers: {}", e.getMessage());
    }
  }
}
