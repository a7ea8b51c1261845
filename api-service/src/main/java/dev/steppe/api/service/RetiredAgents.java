package dev.steppe.api.service;

import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.core.consul.ConsulAgent;
import java.time.Duration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Stops the workers from calling the Consul agents of machines that are gone. It waits a week,
 * since an agent that comes back may still hold services of ours.
 */
@Component
class RetiredAgents implements PeriodicTask {
  private static final String RETIRED =
      """
      FROM consul_agent
      WHERE asked_at < now() - interval '7 days' AND id <> ALL (?)
        AND NOT EXISTS (SELECT FROM consul_desired WHERE agent = id)
      """;

  private final JdbcClient jdbc;
  private final Nodes nodes;
  private final Commits commits;

  RetiredAgents(JdbcClient jdbc, Nodes nodes, Commits commits) {
    this.jdbc = jdbc;
    this.nodes = nodes;
    this.commits = commits;
  }

  @Override
  public void run() {
    Object named =
        nodes.list("").stream()
            .flatMap(stored -> ConsulAgent.of(stored.node()).stream())
            .map(ConsulAgent::id)
            .toArray(String[]::new);
    if (jdbc.sql("SELECT count(*) " + RETIRED).param(named).query(Long.class).single() > 0) {
      commits.run(_ -> jdbc.sql("DELETE " + RETIRED).param(named).update());
    }
  }

  @Override
  public Duration interval() {
    return Duration.ofHours(1);
  }
}
