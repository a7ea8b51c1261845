package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.ConsulWatcher.Instance;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.WebJob;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** {@code steppe dev} with its own PostgreSQL and Consul, ended politely and otherwise. */
class DevRestartTest {
  private static DevMode cluster;

  @BeforeAll
  static void runAJobWithSomeHistory() {
    cluster = DevMode.start();
    String job = WebJob.text("web", 1);
    cluster.steppe("job", "run", cluster.jobFile(job)).succeeds();
    cluster.steppe("job", "run", cluster.jobFile(job.replace("blue", "green"))).succeeds();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void stoppingEndsEverythingAndTheNextStartRunsTheJobAgain() {
    JsonNode versions = cluster.get("/v1/job/web/versions");
    List<ProcessHandle> started = cluster.processes();
    assertThat(started)
        .extracting(process -> process.info().commandLine().orElse(""))
        .anyMatch(command -> command.contains("postgres"))
        .anyMatch(command -> command.contains("consul"))
        .anyMatch(command -> command.contains("jwebserver"))
        .noneMatch(command -> command.contains(cluster.database().password()));

    assertThat(cluster.program().terminate().succeeds()).doesNotContain("Error", "Warning");

    assertThat(cluster.processes()).isEmpty();
    cluster.startAgain();
    awaitTwoServing();
    assertThat(versions.path("Versions")).hasSize(2);
    assertThat(cluster.get("/v1/job/web/versions")).isEqualTo(versions);
    assertThat(cluster.allocations("web", "failed")).isEmpty();
    assertThat(cluster.allocations("web", "lost")).isEmpty();
  }

  @Test
  void afterKillNineTheNextStartRecoversAndAdoptsTheTasks() {
    List<Instance> before = awaitTwoServing();
    List<Long> tasks = taskIds();

    cluster.program().kill();
    cluster.startAgain();

    assertThat(awaitTwoServing()).isEqualTo(before);
    assertThat(taskIds()).hasSize(2).isEqualTo(tasks);
  }

  private static List<Instance> awaitTwoServing() {
    eventually().until(() -> cluster.allocations("web", "running").size() == 2);
    try (var service = new ConsulWatcher(cluster.consul(), "web")) {
      // Until it has probed again, a restarted Consul may still list what it last knew.
      eventually()
          .ignoreExceptions()
          .untilAsserted(() ->
              assertThat(service.awaitPassing(2))
                  .allMatch(one -> Http.get(one.address()).body().contains("release 1")));
      return service.awaitPassing(2);
    }
  }

  private static List<Long> taskIds() {
    return cluster.processes().stream()
        .filter(process -> process.info().command().orElse("").endsWith("/jwebserver"))
        .map(ProcessHandle::pid)
        .sorted()
        .toList();
  }
}
