package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.wire.allocation.AllocationView;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class MigratingDiskTest {
  private static final DevMode CLUSTER = DevMode.shared();
  private static final String JOB = "nomadic";

  /** Each start adds its node to a file in both folders. */
  private static AllocationView runOn(String node, String lines) {
    String file =
        CLUSTER.jobFile(
            """
            job "%s" {
              update { max_parallel = 0 }
              constraint {
                attribute = "${node.unique.name}"
                value     = "%s"
              }
              group "app" {
                ephemeral_disk { migrate = true }
                task "main" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/sh"
                    args = ["-c", "echo %2$s | tee -a local/seen >>../alloc/data/seen; cat local/seen ../alloc/data/seen | xargs >said; exec sleep 600"]
                  }
                  %s
                }
              }
            }
            """
                .formatted(JOB, node, lines));
    CLUSTER.nomad("job", "run", "-detach", file).succeeds();
    return CLUSTER.api().jobs().allocations(JOB).get().stream()
        .filter(each -> each.desiredStatus().equals("run"))
        .findFirst()
        .orElseThrow();
  }

  private static String said(AllocationView allocation) {
    return eventually()
        .ignoreExceptions()
        .until(
            () -> {
              var text = new ByteArrayOutputStream();
              CLUSTER.api().allocations().cat(allocation.id(), "main/said", text);
              return text.toString(StandardCharsets.UTF_8).strip();
            },
            text -> !text.isEmpty());
  }

  @AfterAll
  static void stop() {
    CLUSTER.api().jobs().stop(JOB, true, false);
  }

  @Test
  void theDataFollowsItsInstanceEvenThroughOneThatNeverStarted() {
    assertThat(said(runOn("node-1", ""))).isEqualTo("node-1 node-1");
    assertThat(said(runOn("node-2", ""))).isEqualTo("node-1 node-2 node-1 node-2");

    String waiting =
        runOn(
                "node-3",
                "template {\ndata = \"{{ key \\\"nomadic/absent\\\" }}\"\ndestination = \"local/x\"\n}")
            .id();
    eventually()
        .until(() ->
            CLUSTER
                .api()
                .allocations()
                .info(waiting)
                .get()
                .taskStates()
                .toString()
                .contains("nomadic/absent"));

    assertThat(said(runOn("node-1", ""))).isEqualTo("node-1 node-2 node-1 node-1 node-2 node-1");
  }
}
