package dev.steppe.api.service;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.platform.background.BackgroundWork;
import dev.steppe.api.platform.background.Loop;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.watch.Notifications;
import dev.steppe.core.consul.ConsulAgent;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Takes in what the sync loops have seen, as soon as they say so. */
@Component
class HealthFeed implements BackgroundWork {
  private static final int BATCH = 100;

  /** Catches a notification that was lost. */
  private static final Duration SLOW_POLL = Duration.ofSeconds(5);

  private final JdbcClient jdbc;
  private final Commits commits;
  private final Allocations allocations;
  private final ServiceRegistrar registrations;
  private final Loop loop = new Loop("service-health", this::round);

  HealthFeed(
      JdbcClient jdbc,
      Commits commits,
      Allocations allocations,
      ServiceRegistrar registrations,
      Notifications notifications) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.allocations = allocations;
    this.registrations = registrations;
    notifications.subscribe(ConsulAgent.HEALTH_CHANNEL, _ -> loop.wake());
  }

  private Duration round() {
    if (!jdbc.sql("SELECT EXISTS (SELECT FROM service_health_queue)")
        .query(Boolean.class)
        .single()) {
      return SLOW_POLL;
    }
    commits.run(this::takeBatch);
    return Duration.ZERO;
  }

  private void takeBatch(Commit commit) {
    List<UUID> ids =
        jdbc.sql(
                """
                DELETE FROM service_health_queue
                WHERE id IN (SELECT id FROM service_health_queue ORDER BY id LIMIT ?)
                RETURNING allocation_id\
                """)
            .param(BATCH)
            .query((row, _) -> row.getObject(1, UUID.class))
            .list();
    registrations.changed(commit, allocations.assigned(allocations.load(ids)));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }
}
