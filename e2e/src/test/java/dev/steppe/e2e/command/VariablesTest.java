package dev.steppe.e2e.command;

import static dev.steppe.e2e.harness.InProcessCli.steppe;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.InProcessCli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Variables from both command lines, and on their way into a task. */
class VariablesTest {
  private static final String JOB =
      """
      job "reader" {
        group "app" {
          network {
            port "http" {}
          }
          task "main" {
            driver = "raw_exec"
            config {
              command = "/bin/sh"
              args    = ["-c", "echo $PASSWORD; exec sleep 3600"]
            }
            service {
              name     = "reader"
              provider = "nomad"
              port     = "http"
              tags     = ["blue"]
            }
            template {
              destination = "secrets/env"
              env         = true
              splay       = "1ms"
              data        = "PASSWORD={{ with nomadVar `nomad/jobs/reader` }}{{ .password | toJSON }}{{ end }}"
            }
            template {
              destination = "local/peers"
              change_mode = "noop"
              data        = <<-EOT
                {{ range nomadService 1 "key" "blue.reader" }}own={{ eq (print .Port) (env "NOMAD_PORT_http") }}{{ end }}
                {{ range nomadServices }}{{ .Name }}{{ .Tags }}{{ end }}
                readable={{ nomadVarList "nomad/jobs/reader" }}
              EOT
            }
            resources {
              cpu    = 10
              memory = 16
            }
          }
        }
      }
      """;

  private final DevMode cluster = DevMode.shared();

  @TempDir Path folder;

  @Test
  void aVariableIsReplacedOnlyOnPurposeAndARefusalShowsNoSecret() {
    String file = InProcessCli.save(folder, "pem", "line 1\r\nline 2\n");
    steppe("var", "put", "team/db", "password=hunter2", "pem=@" + file, "at=\\@a=b").succeeds();

    assertThat(steppe("var", "put", "team/db", "a=b").exits(1))
        .contains("-force")
        .doesNotContain("hunter2");
    assertThat(steppe("var", "purge", "-check-index=1", "team/db").exits(1))
        .contains("nothing was changed")
        .doesNotContain("hunter2");
    assertThat(steppe("var", "put", "team/db", "hunter2").exits(1)).doesNotContain("hunter2");
    assertThat(steppe("var", "get", "-item=pem", "team/db").out()).isEqualTo("line 1\r\nline 2\n");
    assertThat(steppe("var", "get", "team/db").succeeds()).contains("at = @a=b", "Check Index");
    assertThat(steppe("var", "list", "team/").succeeds()).contains("team/db");

    String holder =
        cluster
            .put("/v1/var/team/db?lock-acquire", Map.of("Lock", Map.of("TTL", "1h")))
            .at("/Lock/ID")
            .asString();
    assertThat(steppe("var", "put", "-force", "team/db", "a=b").exits(1)).contains("is locked");
    assertThat(steppe("var", "purge", "team/db").exits(1)).contains("is locked");
    cluster.put("/v1/var/team/db?lock-release", Map.of("Lock", Map.of("ID", holder)));

    steppe("var", "purge", "team/db").succeeds();
    assertThat(steppe("var", "get", "team/db").exits(1)).contains("not found");
  }

  @Test
  void theStockCliManagesVariables() {
    cluster.nomad("var", "put", "stock/a", "k=first").succeeds();
    cluster.nomad("var", "put", "stock/a", "k=lost").exits(1);
    assertThat(cluster.nomad("var", "get", "-item=k", "stock/a").succeeds()).contains("first");
    cluster.nomad("var", "put", "-force", "stock/a", "k=second").succeeds();
    assertThat(cluster.nomad("var", "list", "stock").succeeds()).contains("stock/a");
    cluster.nomad("var", "purge", "stock/a").succeeds();
    cluster.nomad("var", "get", "stock/a").exits(1);
  }

  @Test
  void aTaskWaitsForItsVariableFollowsItAndFindsItsOwnService() throws IOException {
    steppe("var", "put", "nomad/jobs/reader-not", "password=other").succeeds();
    steppe("job", "run", "-detach", InProcessCli.save(folder, "reader.nomad.hcl", JOB)).succeeds();
    String id =
        eventually()
            .until(() -> cluster.allocations("reader", "pending"), found -> !found.isEmpty())
            .getFirst()
            .id();
    eventually()
        .untilAsserted(() ->
            assertThat(steppe("alloc", "status", id).out())
                .contains("Missing: nomadVar \"nomad/jobs/reader\""));

    steppe("var", "put", "nomad/jobs/reader", "password=hunter#1").succeeds();
    awaitLogs(id, "hunter#1\n");
    eventually()
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(() ->
            assertThat(cluster.nomad("alloc", "fs", id, "main/local/peers").out())
                .contains("own=true", "reader[blue]", "readable=[nomad/jobs/reader]"));
    steppe("var", "put", "-force", "nomad/jobs/reader", "password=hunter#2").succeeds();
    awaitLogs(id, "hunter#1\nhunter#2\n");

    assertThat(cluster.get("/v1/allocation/" + id).toString()).doesNotContain("hunter#");
    assertThat(Files.readString(cluster.dataFolder().resolve("steppe.log")))
        .doesNotContain("hunter#");
    steppe("job", "stop", "-purge", "reader").succeeds();
  }

  private void awaitLogs(String id, String expected) {
    eventually()
        .untilAsserted(
            () -> assertThat(cluster.nomad("alloc", "logs", id).out()).isEqualTo(expected));
  }
}
