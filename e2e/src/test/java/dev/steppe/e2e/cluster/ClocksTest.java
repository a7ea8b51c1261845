package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.dev.postgres.Database;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.allocation.TaskStateView;
import dev.steppe.wire.json.WireJson;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No two of the roles agree on the time, and none with the database. */
@Tag("slow")
@SecondLane
class ClocksTest {
  private static final Duration TEN_MINUTES = Duration.ofMinutes(10);
  private static final Duration MIN_HEALTHY_TIME = Duration.ofSeconds(3);

  private static final String JOB =
      """
      job "clocks" {
        group "g" {
          count = 2
          constraint { distinct_hosts = true }
          update {
            min_healthy_time = "3s"
            healthy_deadline = "2m"
          }
          restart {
            attempts = 0
          }
          reschedule {
            delay = "5m"
          }
          service { name = "clocks" }
          task "t" {
            driver = "raw_exec"
            config {
              command = "/bin/sleep"
              args    = ["600"]
            }
          }
        }
      }
      """;

  @Test
  void verdictsGoByOneClockAndAServerStopsAtANewerSchema() throws SQLException {
    try (var cluster = RolesApart.using(RolesApart.sharedConsul().address())) {
      Program ahead = cluster.withClock(TEN_MINUTES).launchAgent("ahead", true);
      Program behind = cluster.withClock(TEN_MINUTES.negated()).launchAgent("behind", false);
      Program server = cluster.withClock(TEN_MINUTES.multipliedBy(2)).startServer();
      cluster.withClock(TEN_MINUTES.multipliedBy(3)).startSync();
      ahead.awaitOutput("ahead of the cluster's");
      behind.awaitOutput("behind the cluster's");
      Instant began = Instant.now();

      cluster.steppe("job", "run", cluster.jobFile(JOB)).succeeds();

      List<AllocationView> running = cluster.allocations("clocks", "running");
      assertThat(running)
          .hasSize(2)
          .allSatisfy(allocation -> {
            TaskStateView task = allocation.taskStates().get("t");
            assertThat(task.events())
                .allSatisfy(event ->
                    assertThat(WireJson.instant(event.time())).isBetween(began, Instant.now()));
            assertThat(allocation.deploymentStatus().timestamp())
                .isBetween(task.startedAt().plus(MIN_HEALTHY_TIME), Instant.now());
          });

      running.forEach(allocation ->
          cluster.put(
              "/v1/client/allocation/" + allocation.id() + "/signal",
              Map.of("Task", "t", "Signal", "SIGKILL")));
      eventually().until(() -> cluster.allocations("clocks", "failed").size() == 2);
      cluster.put("/v1/job/clocks/evaluate", Map.of("JobID", "clocks"));
      assertThat(cluster.get("/v1/job/clocks/allocations"))
          .as("before the reschedule delay")
          .hasSize(2);

      migrateFurther(cluster.database());
      assertThat(server.result().exits(1)).contains("schema 9999", "Upgrade this server");
    }
  }

  private static void migrateFurther(Database database) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection(database.jdbcUrl(), database.user(), database.password());
        Statement statement = connection.createStatement()) {
      statement.execute(
          "INSERT INTO flyway_schema_history VALUES (9999, '9999', 'newer', 'SQL', 'V9999__newer.sql', 0, 'steppe', now(), 0, true)");
    }
  }
}
