package dev.steppe.sync;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.steppe.core.consul.ConsulAgent;
import dev.steppe.dev.postgres.Database;
import dev.steppe.sync.worker.SyncApplication;
import dev.steppe.testing.ConsulRecorder;
import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.TestConsul;
import dev.steppe.testing.TestServices;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;
import org.flywaydb.core.Flyway;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A worker, or a node's loop, between a real PostgreSQL and a real Consul. {@link Workload} plays
 * server and node.
 */
final class Rig implements AutoCloseable {
  private static Rig shared;
  private static Rig sharedOnNode;

  final JdbcClient jdbc;
  final UUID cluster;
  final ConsulUser consul;
  final ConsulRecorder recorder;

  /** Set if the loop runs as on a node. */
  RigNode node;

  private final Database database = TestServices.newDatabase();
  private final HikariDataSource pool = new HikariDataSource();
  private Runnable stopWorker = () -> {};

  Rig(TestConsul agent) {
    pool.setJdbcUrl(database.jdbcUrl());
    pool.setUsername(database.user());
    pool.setPassword(database.password());
    pool.setMaximumPoolSize(2);
    Flyway.configure()
        .dataSource(database.jdbcUrl(), database.user(), database.password())
        .locations("filesystem:../api-service/src/main/resources/db/migration")
        .load()
        .migrate();
    jdbc = JdbcClient.create(pool);
    // The worker knows no table of the scheduler's, so these tests fill none.
    jdbc.sql("ALTER TABLE consul_desired DROP CONSTRAINT consul_desired_allocation_id_fkey")
        .update();
    cluster = jdbc.sql("SELECT id FROM cluster").query(UUID.class).single();
    consul = new ConsulUser(agent.address());
    recorder = ConsulRecorder.before(agent.address());
  }

  /** Tests keep apart by their services' names. */
  static synchronized Rig shared() {
    if (shared == null) {
      shared = new Rig(TestServices.sharedConsul()).withWorker(Map.of());
      TestServices.closeAtExit(shared);
    }
    return shared;
  }

  static synchronized Rig sharedOnNode() {
    if (sharedOnNode == null) {
      sharedOnNode = new Rig(TestServices.sharedConsul());
      sharedOnNode.node = new RigNode(sharedOnNode);
      TestServices.closeAtExit(sharedOnNode.withWorker(Map.of()));
    }
    return sharedOnNode;
  }

  static ConditionFactory eventually() {
    return await()
        .atMost(Duration.ofSeconds(90))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25));
  }

  Rig withWorker(Map<String, Object> settings) {
    stopWorker();
    stopWorker = node == null ? newWorker(settings)::close : node.start()::close;
    return this;
  }

  ConfigurableApplicationContext newWorker(Map<String, Object> settings) {
    Map<String, Object> properties = new HashMap<>(database.springProperties());
    properties.put("spring.main.register-shutdown-hook", false);
    properties.putAll(settings);
    return SyncApplication.start(properties);
  }

  void stopWorker() {
    stopWorker.run();
    stopWorker = () -> {};
  }

  /** Makes changes that the worker finds all at once, as after a crash. */
  void whileWorkerIsDown(Runnable changes) {
    stopWorker();
    try {
      changes.run();
    } finally {
      withWorker(Map.of());
    }
  }

  Workload workload(String name) {
    return new Workload(this, name, recorder.address().toString());
  }

  void wake() {
    jdbc.sql("SELECT pg_notify(?, id) FROM consul_agent")
        .param(ConsulAgent.DESIRED_CHANNEL)
        .query()
        .listOfRows();
    if (node != null) {
      node.wake();
    }
  }

  void awaitRounds(int count) {
    long target = roundsBegun() + count + 1;
    eventually()
        .until(() -> {
          wake();
          return roundsBegun() >= target;
        });
  }

  private long roundsBegun() {
    return recorder.requests().stream()
        .filter(request -> request.path().equals("/v1/agent/services"))
        .count();
  }

  /** Changes whenever a row other than a lease is written. */
  String rowVersions() {
    return jdbc.sql(
            """
            SELECT md5(string_agg(version, ',' ORDER BY version)) FROM (
              SELECT xmin::text AS version FROM consul_observed
              UNION ALL SELECT xmin::text FROM consul_write
              UNION ALL SELECT xmin::text FROM service_health_queue) AS versions\
            """)
        .query(String.class)
        .single();
  }

  @Override
  public void close() {
    stopWorker();
    pool.close();
  }
}
