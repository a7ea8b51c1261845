package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The stock CLI reaching a task through the server, with a real Consul behind its service. */
class NodeOperationsTest {
  private final DevMode cluster = DevMode.shared();

  /** After its kill signal the task waits for a file, so that the test can look at Consul. */
  private static final String JOB =
      """
      job "NAME" {
        group "app" {
          service {
            name = "NAME"

            check {
              type     = "script"
              task     = "main"
              command  = "true"
              interval = "1h"
              timeout  = "1m"
            }
          }

          task "main" {
            driver         = "raw_exec"
            shutdown_delay = "1s"
            kill_timeout   = "2m"

            config {
              command = "/bin/sh"
              args = ["-c", <<-SCRIPT
                trap 'echo reloaded' HUP
                trap 'echo signalled; until rm local/may-exit 2>/dev/null; do sleep 0.1; done; exit' INT
                echo hello > local/greeting
                echo "started in $PWD"
                while :; do sleep 0.1; done
              SCRIPT
              ]
            }
          }
        }
      }
      """;

  @Test
  void aServiceLeavesConsulBeforeItsTaskIsSignalledOnARestartAndOnAStop() throws Exception {
    String name = "operated";
    cluster.nomad("job", "run", "-detach", cluster.jobFile(JOB.replace("NAME", name))).succeeds();
    try (var consul = new ConsulWatcher(cluster.consul(), name)) {
      consul.awaitPassing(1);
      String id = cluster.allocations(name, "running").getFirst().id();
      String started =
          eventually()
              .until(() -> cluster.nomad("alloc", "logs", id).succeeds(), text -> !text.isEmpty());
      Path mayExit = Path.of(started.strip().replace("started in ", ""), "local", "may-exit");
      assertThat(cluster.nomad("alloc", "fs", id, "main/local").succeeds()).contains("greeting");
      assertThat(cluster.nomad("alloc", "fs", id, "main/local/greeting").succeeds())
          .contains("hello");

      try (Program logs =
          Program.nomad(
              Map.of("NOMAD_ADDR", cluster.address().toString()),
              List.of("alloc", "logs", "-f", "-stdout", id))) {
        cluster.nomad("alloc", "signal", "-s", "SIGHUP", id).succeeds();
        logs.awaitOutput("reloaded");

        var restart = CompletableFuture.supplyAsync(() -> cluster.nomad("alloc", "restart", id));
        logs.awaitOutput("signalled");
        assertThat(registered(name)).isFalse();
        assertThat(restart).isNotDone();
        Files.createFile(mayExit);
        restart.join().succeeds();
        eventually().until(() -> registered(name));
        consul.awaitPassing(1);

        cluster.nomad("job", "stop", "-detach", name).succeeds();
        eventually().until(() -> logs.out().split("signalled", -1).length == 3);
        assertThat(registered(name)).isFalse();
        Files.createFile(mayExit);
        logs.result().succeeds();
      }
    }
  }

  private boolean registered(String service) {
    return Http.json(Http.get(cluster.consul().resolve("/v1/agent/services")))
        .valueStream()
        .anyMatch(instance -> instance.path("Service").asString().equals(service));
  }
}
