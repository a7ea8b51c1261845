package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Cli;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real processes that go on writing after their stop signal, until the test lets them exit. */
@Tag("slow")
class OneAtATimeTest {
  enum Cause {
    RELEASE,
    RELEASE_ON_ANOTHER_NODE,
    ALLOC_STOP,
    PURGE_AND_RUN
  }

  private final DevMode cluster = DevMode.shared();
  private final String job = "flush-" + UUID.randomUUID().toString().substring(0, 8);
  private final Path folder = TestServices.newFolder();

  @AfterEach
  void purge() throws IOException {
    Files.createFile(folder.resolve("all-may-exit"));
    cluster.nomad("job", "stop", "-purge", "-detach", job).succeeds();
  }

  @ParameterizedTest
  @EnumSource
  void aReplacementStartsOnlyOnceItsPredecessorHasExited(Cause cause) throws IOException {
    run("node-1", 1, 1);
    awaitLog("start");
    String old =
        eventually()
            .until(() -> cluster.allocations(job, "running"), found -> !found.isEmpty())
            .getFirst()
            .id();

    switch (cause) {
      case RELEASE -> run("node-1", 1, 2);
      case RELEASE_ON_ANOTHER_NODE -> run("node-2", 1, 2);
      case ALLOC_STOP -> cluster.nomad("alloc", "stop", "-detach", old).succeeds();
      case PURGE_AND_RUN -> {
        cluster.nomad("job", "stop", "-purge", "-detach", job).succeeds();
        run("node-2", 1, 1);
      }
    }

    awaitLog("start", "flushing");
    String next = cluster.allocations(job, "pending").getFirst().id();
    assertThat(cluster.nomad("alloc", "status", next).succeeds())
        .contains("Waiting for allocation " + old.substring(0, 8) + " to exit");
    letOneExit();
    awaitLog("start", "flushing", "exit", "start");
  }

  @ParameterizedTest
  @EnumSource
  void aJobRestartsOneInstanceAtATime(Cli cli) throws IOException {
    run("node-1", 2, 1);
    awaitLog("start", "start");
    eventually()
        .until(() ->
            cluster
                .get("/v1/job/" + job + "/deployment")
                .path("Status")
                .asString()
                .equals("successful"));

    var restart =
        CompletableFuture.supplyAsync(
            () -> cli.run(cluster, "job", "restart", "-yes", "-batch-size=1", job));

    awaitLog("start", "start", "flushing");
    letOneExit();
    eventually().until(() -> log().size() == 6);
    // The first was running before the second was signalled, though its shell may write later.
    assertThat(log().subList(3, 6)).startsWith("exit").contains("start", "flushing");
    assertThat(restart).isNotDone();
    letOneExit();
    restart.join().succeeds();
  }

  private void run(String node, int count, int release) {
    String file =
        """
        job "%s" {
          constraint {
            attribute = "${node.unique.name}"
            value     = "%s"
          }
          update { min_healthy_time = "100ms" }
          group "db" {
            count = %d
            task "main" {
              driver       = "raw_exec"
              kill_timeout = "2m"
              env { RELEASE = "%d" }
              config {
                command = "/bin/sh"
                args = ["-c", <<-SCRIPT
                  cd '%s'
                  trap 'echo flushing >>log; until test -e all-may-exit || rm may-exit 2>/dev/null; do sleep 0.1; done; echo exit >>log; exit' INT
                  echo start >>log
                  while :; do sleep 0.1; done
                SCRIPT
                ]
              }
            }
          }
        }
        """
            .formatted(job, node, count, release, folder);
    cluster.nomad("job", "run", "-detach", cluster.jobFile(file)).succeeds();
  }

  private void letOneExit() throws IOException {
    Files.createFile(folder.resolve("may-exit"));
  }

  private void awaitLog(String... lines) {
    eventually().untilAsserted(() -> assertThat(log()).containsExactly(lines));
  }

  private List<String> log() throws IOException {
    Path log = folder.resolve("log");
    return Files.exists(log) ? Files.readAllLines(log) : List.of();
  }

  @Test
  void aRestartThatIsOvertakenByAStopSaysSo() {
    run("node-1", 1, 1);
    awaitLog("start");
    String id =
        eventually()
            .until(() -> cluster.allocations(job, "running"), found -> !found.isEmpty())
            .getFirst()
            .id();
    var restart = CompletableFuture.supplyAsync(() -> cluster.steppe("alloc", "restart", id));
    awaitLog("start", "flushing");

    cluster.nomad("job", "stop", "-detach", job).succeeds();

    assertThat(restart.join().exits(1)).contains("stopped during the restart");
  }
}
