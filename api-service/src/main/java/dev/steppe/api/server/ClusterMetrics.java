package dev.steppe.api.server;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.steppe.api.job.ClientStatus;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.wire.cluster.MetricsBuilder;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The cluster's numbers. They come from the database, so every server reports the same. */
@Component
class ClusterMetrics implements MeterBinder, MetricSource {
  private static final String READINGS =
      """
      SELECT 'commits' AS name, value::float8 AS value FROM commit_index
      UNION ALL SELECT 'due', count(*) FROM evaluation_queue WHERE due_at <= now()
      UNION ALL SELECT 'delay', coalesce(extract(epoch FROM now() - min(due_at)), 0)
        FROM evaluation_queue WHERE due_at <= now()
      UNION ALL SELECT 'hold', count(*) FROM commit_index WHERE standing = 'HELD'
      UNION ALL SELECT 'blocked', count(*) FROM job WHERE blocked_by IS NOT NULL
      UNION ALL SELECT 'allocations ' || status, count(*) FROM allocation GROUP BY status
      UNION ALL SELECT 'nodes ' || CASE WHEN NOT ready THEN 'down' WHEN draining THEN 'draining'
        ELSE 'ready' END, count(*) FROM node WHERE NOT purged GROUP BY 1
      UNION ALL SELECT 'unserved', count(*) FROM consul_agent a
        WHERE EXISTS (SELECT FROM consul_desired WHERE agent = a.id)
          AND NOT EXISTS (SELECT FROM consul_lease WHERE agent = a.id AND expires_at > now())\
      """;

  private final JdbcClient jdbc;

  // One query for a scrape, and one wait if the database is down.
  private final LoadingCache<String, Map<String, Double>> latest =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(1)).build(this::read);

  ClusterMetrics(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    FunctionCounter.builder("steppe.commits", this, metrics -> metrics.reading("commits"))
        .description("Transactions that changed the cluster")
        .register(registry);
    gauge("steppe.evaluations.due", "due", "Jobs that wait for the scheduler").register(registry);
    gauge("steppe.evaluations.delay", "delay", "How long the first of them has waited")
        .baseUnit("seconds")
        .register(registry);
    gauge(
            "steppe.hold",
            "hold",
            "1 while the cluster is on hold, because its database has gone back in time")
        .register(registry);
    gauge("steppe.jobs.blocked", "blocked", "Jobs that wait for room").register(registry);
    gauge(
            "steppe.consul.agents.unserved",
            "unserved",
            "Consul agents that neither their node nor a sync worker serves")
        .register(registry);
    for (ClientStatus status : ClientStatus.values()) {
      gauge("steppe.allocations", "allocations " + status.name(), "Allocations")
          .tag("status", status.name().toLowerCase(Locale.ROOT))
          .register(registry);
    }
    for (String status : List.of("ready", "draining", "down")) {
      gauge("steppe.nodes", "nodes " + status, "Nodes").tag("status", status).register(registry);
    }
  }

  @Override
  public void addTo(MetricsBuilder metrics, Caller caller, String host) {
    metrics
        .labelled(Map.of("host", host))
        .gauge("nomad.nomad.broker.total_ready", reading("due"))
        .gauge("nomad.nomad.blocked_evals.total_blocked", reading("blocked"))
        .gauge("nomad.nomad.heartbeat.active", reading("nodes ready") + reading("nodes draining"));
  }

  private Gauge.Builder<ClusterMetrics> gauge(String name, String reading, String description) {
    return Gauge.builder(name, this, metrics -> metrics.reading(reading)).description(description);
  }

  private double reading(String name) {
    Map<String, Double> readings = latest.get(READINGS);
    return readings.isEmpty() ? Double.NaN : readings.getOrDefault(name, 0.0);
  }

  private Map<String, Double> read(String query) {
    var readings = new HashMap<String, Double>();
    try {
      jdbc.sql(query)
          .query(row -> {
            readings.put(row.getString("name"), row.getDouble("value"));
          });
      return readings;
    } catch (DataAccessException unreachable) {
      return Map.of();
    }
  }
}
