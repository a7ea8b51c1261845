package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.e2e.harness.WebJob;
import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.HealthWatcher.Instance;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nodes that keep their own Consul in step, and what happens where nothing does. */
@Tag("slow")
@SecondLane
class NodeSyncTest {
  private final ConsulUser consul = new ConsulUser(RolesApart.sharedConsul().address());
  private final RolesApart cluster =
      RolesApart.using(RolesApart.sharedConsul().address())
          .withVariable("STEPPE_NODES_HEARTBEATTTL", "10m");
  private final String name = "own-" + UUID.randomUUID().toString().substring(0, 8);

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void aNodeRepairsConsulWhileTheServersAreAwayAndAcrossItsOwnRestart() {
    Program server = cluster.startServer();
    Program agent = cluster.startAgent("alone");
    cluster.steppe("job", "run", cluster.jobFile(WebJob.text(name, 1))).succeeds();
    String id = consul.instances(name).getFirst().id();
    server.kill();

    consul.setTagsThroughCatalog(id, List.of("blue", "primary"));
    eventually()
        .until(() ->
            consul.get("/v1/agent/service/" + id).path("Tags").toString().contains("primary"));
    removeAndAwaitRepair(id);

    agent.kill();
    consul.put("/v1/agent/service/deregister/" + id, "");
    cluster.launchAgent("alone", true);
    awaitRepair(id);

    cluster.startServer();
    eventually()
        .untilAsserted(() ->
            assertThat(cluster.steppe("service", "status", name).succeeds())
                .contains("primary", "missing from the agent"));
    cluster.steppe("job", "stop", name).succeeds();
    eventually().until(() -> consul.instances(name).isEmpty());
  }

  private void removeAndAwaitRepair(String id) {
    consul.put("/v1/agent/service/deregister/" + id, "");
    awaitRepair(id);
  }

  private void awaitRepair(String id) {
    eventually().until(() -> consul.get("/v1/agent/services").has(id));
    eventually()
        .untilAsserted(() ->
            assertThat(consul.instances(name))
                .filteredOn(one -> one.id().equals(id) && one.passing())
                .singleElement()
                .satisfies(
                    one -> assertThat(one.tags()).containsExactlyInAnyOrder("blue", "primary")));
  }

  @Test
  void withNoWorkerARolloutStopsNothingAndTheUpgradedAgentTakesOverWithoutAFlap()
      throws SQLException {
    cluster.startServer();
    Program worker = cluster.startSync();
    Program agent = cluster.startAgent("old", false);
    cluster.steppe("job", "run", "-detach", cluster.jobFile(WebJob.text(name, 1))).succeeds();
    eventually()
        .until(() ->
            cluster
                .get("/v1/job/" + name + "/deployment")
                .path("Status")
                .asString("")
                .equals("successful"));
    List<String> ids = consul.instances(name).stream().map(Instance::id).toList();
    consul.setTagsThroughAgent(ids.getFirst(), List.of("blue", "primary"));

    try (var watcher = consul.watch(name)) {
      worker.kill();
      sql("UPDATE consul_lease SET expires_at = now()");
      String release = cluster.jobFile(WebJob.text(name, 2).replaceAll("(?m)^ *canary *=.*$", ""));
      eventually()
          .untilAsserted(() ->
              assertThat(cluster.steppe("job", "plan", release).out())
                  .contains("Nothing keeps Consul in step for old"));
      cluster.steppe("job", "run", "-detach", release).succeeds();
      assertThat(
              cluster.get("/v1/job/" + name + "/allocations").findValuesAsString("DesiredStatus"))
          .containsExactly("run", "run");
      cluster.steppe("job", "revert", "-detach", name, "0").succeeds();

      cluster.startSync();
      agent.kill();
      cluster.startAgent("old");
      cluster
          .steppe(
              "job", "run", cluster.jobFile(WebJob.text(name, 1).replace("\"blue\"", "\"green\"")))
          .succeeds();

      eventually()
          .untilAsserted(() ->
              assertThat(consul.instances(name).getFirst().tags())
                  .containsExactlyInAnyOrder("green", "primary"));
      assertThat(consul.instances(name)).extracting(Instance::id).isEqualTo(ids);
      assertThat(watcher.fewestPassing()).isEqualTo(2);
      assertThat(
              cluster.get("/v1/steppe/service/" + name).path("Writes").findValuesAsString("Cause"))
          .containsOnly("started", "job_changed");
    }
    cluster.steppe("job", "stop", name).succeeds();
    eventually().until(() -> consul.instances(name).isEmpty());
  }

  @Test
  void nodesThatShareAnAgentRemoveOrphansAndNotEachOthersServices() {
    cluster.startServer();
    Program first = cluster.startAgent("first");
    cluster.steppe("job", "run", cluster.jobFile(WebJob.text(name, 1))).succeeds();
    List<String> ids = consul.instances(name).stream().map(Instance::id).toList();
    first.kill();
    String orphan = ids.getFirst().replaceFirst("(_steppe-\\w+-).{36}", "$1" + UUID.randomUUID());
    consul.put("/v1/agent/service/register", Map.of("ID", orphan, "Name", name));

    cluster.startAgent("second");

    eventually().until(() -> !consul.get("/v1/agent/services").has(orphan));
    assertThat(consul.get("/v1/agent/services").propertyNames()).containsAll(ids);
    ids.forEach(id -> consul.put("/v1/agent/service/deregister/" + id, ""));
  }

  private void sql(String statement) throws SQLException {
    var database = cluster.database();
    try (var connection =
            DriverManager.getConnection(database.jdbcUrl(), database.user(), database.password());
        var update = connection.createStatement()) {
      update.execute(statement);
    }
  }
}
