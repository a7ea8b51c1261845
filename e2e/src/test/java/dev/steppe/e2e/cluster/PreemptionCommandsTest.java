package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Cli;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.testing.TestServices;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Two jobs want one port of one node. */
class PreemptionCommandsTest {
  private static final DevMode CLUSTER = DevMode.shared();
  private final int port = TestServices.freePort();

  private String file(String name, int priority) {
    return CLUSTER.jobFile(
        """
        job "%s" {
          priority = %d
          update { min_healthy_time = "100ms" }
          constraint {
            attribute = "${node.unique.name}"
            value     = "node-1"
          }
          group "app" {
            network {
              port "only" { static = %d }
            }
            task "main" {
              driver = "raw_exec"
              config {
                command = "/bin/sleep"
                args    = ["600"]
              }
            }
          }
        }
        """
            .formatted(name, priority, port));
  }

  @AfterEach
  void putBack() {
    CLUSTER.put("/v1/operator/scheduler/configuration", Map.of());
    CLUSTER.api().jobs().stop("modest", true, false);
  }

  @Test
  void bothClientsNameTheVictimWhichThenMakesWayAndComesBack() {
    CLUSTER.nomad("job", "run", file("modest", 20)).succeeds();
    String victim = CLUSTER.allocations("modest", "running").getFirst().id();
    String urgent = file("pressing", 80);

    CLUSTER
        .nomad("operator", "scheduler", "set-config", "-preempt-batch-scheduler=true")
        .succeeds();
    CLUSTER
        .steppe("operator", "scheduler", "set-config", "-preempt-service-scheduler=true")
        .succeeds();
    for (Cli cli : Cli.values()) {
      assertThat(cli.run(CLUSTER, "operator", "scheduler", "get-config").succeeds())
          .containsPattern("Service Scheduler +=? *true")
          .containsPattern("n Batch Scheduler +=? *true")
          .containsPattern("System Scheduler +=? *false");
      assertThat(cli.run(CLUSTER, "job", "plan", urgent).exits(1))
          .contains("Evicts 1 instance of job \"modest\"", victim.substring(0, 8));
    }
    assertThat(CLUSTER.nomad("job", "plan", urgent).out()).contains("Preemptions:", victim);

    CLUSTER.nomad("job", "run", urgent).succeeds();
    assertThat(CLUSTER.allocations("modest", "running")).isEmpty();
    assertThat(CLUSTER.steppe("alloc", "status", victim).succeeds())
        .contains("a job of higher priority needs its room: pressing");

    CLUSTER.api().jobs().stop("pressing", true, false);
    eventually().until(() -> CLUSTER.allocations("modest", "running").size() == 1);
  }
}
