package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.e2e.harness.WebJob;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.allocation.AllocationView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@SecondLane
class RolesApartTest {
  private static final String EXITS_WHEN_TOLD =
      """
      job "once" {
        type = "batch"
        reschedule {
          attempts = 0
        }
        group "once" {
          restart {
            attempts = 0
          }
          task "wait" {
            driver = "raw_exec"
            config {
              command = "/bin/sh"
              args    = ["-c", "until rm @SIGNAL@ 2>/dev/null; do sleep 0.2; done; exit 7"]
            }
          }
        }
      }
      """;

  @Test
  void tasksOutliveAKilledAgentAndAreAdoptedExitCodeIncluded() throws IOException {
    Path signal = TestServices.newFolder().resolve("exit-now");
    try (var cluster = RolesApart.using(RolesApart.sharedConsul().address())) {
      Program server = cluster.startServer();

      Program agent = cluster.startAgent("apart");
      cluster
          .steppe(
              "job",
              "run",
              "-detach",
              cluster.jobFile(EXITS_WHEN_TOLD.replace("@SIGNAL@", signal.toString())))
          .succeeds();
      cluster.steppe("job", "run", cluster.jobFile(WebJob.text("apart", 1))).succeeds();
      eventually().until(() -> cluster.allocations("once", "running").size() == 1);

      try (var service = new ConsulWatcher(cluster.consul(), "apart")) {
        agent.kill();
        Files.createFile(signal);
        eventually().until(() -> !Files.exists(signal));
        agent = cluster.startAgent("apart");

        AllocationView ended =
            eventually()
                .until(() -> cluster.allocations("once", "failed"), found -> !found.isEmpty())
                .getFirst();
        assertThat(ended.taskStates().get("wait").events())
            .map(event -> event.details().get("exit_code"))
            .contains("7");
        assertThat(cluster.allocations("apart", "running"))
            .extracting(allocation -> allocation.taskStates().get("server").restarts())
            .containsExactly(0, 0);
        assertThat(service.history()).singleElement().matches(state -> state.passing().size() == 2);

        cluster.steppe("job", "stop", "apart").succeeds();
        service.awaitPassing(0);
        eventually().until(() -> cluster.allocations("apart", "complete").size() == 2);
      }
      List.of(agent, server).forEach(role -> role.terminate().succeeds());
      assertThat(cluster.processes()).isEmpty();
    }
  }

  @Test
  void aServerThatCannotSignInSaysSoWithoutThePassword() {
    var database = TestServices.newDatabase();
    var server =
        Program.steppe(
            Map.of("SPRING_DATASOURCE_PASSWORD", "not-the-password"),
            List.of(
                "server",
                "-port=" + TestServices.freePort(),
                "-database-url=" + database.jdbcUrl(),
                "-database-user=" + database.user()));

    assertThat(server.result().exits(1)).doesNotContain("not-the-password");
    assertThat(server.err())
        .startsWith("Error: The server did not start:")
        .contains("password authentication failed")
        .hasLineCount(1);
  }
}
