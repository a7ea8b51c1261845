package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.InProcessCli.steppe;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.testing.ConsulUser;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** References reach tasks and Consul filled in, as they do on Nomad 1.11.3. */
class ReferencesTest {
  private final DevMode cluster = DevMode.shared();
  private final String name = "ref-" + UUID.randomUUID().toString().substring(0, 8);

  @AfterEach
  void purge() {
    cluster
        .api()
        .jobs()
        .list()
        .startingWith(name)
        .get()
        .forEach(job -> cluster.api().jobs().stop(job.id(), true, true));
  }

  @Test
  void aTasksServiceSeesItsTemplatesAndFoldersAlsoAfterAnEditInPlace() {
    String file =
        """
        job "%1$s" {
          update { min_healthy_time = "100ms" }
          group "app" {
            network {
              port "http" {}
            }
            task "main" {
              driver = "raw_exec"
              template {
                destination = "local/up"
                data        = "PAGE=up\\nZONE=east\\nUNUSED=hunter2"
                env         = true
              }
              env { BOTH = "${PAGE}-${node.datacenter}" }
              service {
                name = "%1$s"
                port = "http"
                tags = ["page=${PAGE}", "${BOTH}"]
                meta { dir = "${NOMAD_TASK_DIR}" }
                check {
                  type     = "http"
                  path     = "/${PAGE}"
                  interval = "1s"
                  timeout  = "30s"
                }
              }
              config {
                command = "jwebserver"
                args    = ["-p", "${NOMAD_PORT_http}", "-d", "${NOMAD_TASK_DIR}"]
              }
            }
          }
        }
        """
            .formatted(name);
    try (var consul = new ConsulWatcher(cluster.consul(), name)) {
      steppe("job", "run", cluster.jobFile(file)).succeeds();
      assertThat(consul.awaitPassing(1).getFirst().tags()).containsExactly("page=up", "up-dc1");
      assertThat(
              new ConsulUser(cluster.consul())
                  .get("/v1/catalog/service/" + name)
                  .at("/0/ServiceMeta/dir")
                  .asString())
          .endsWith("/main/local");

      steppe("job", "run", cluster.jobFile(file.replace("${BOTH}", "zone=${ZONE}"))).succeeds();

      eventually().until(() -> consul.now().instances().getFirst().tags().contains("zone=east"));
      assertThat(consul.history().toString()).doesNotContain("${");
    }
    assertThat(cluster.api().jobs().allocations(name).get()).hasSize(1);
  }

  @Test
  void optionalMetaIsEmptyAndKeysAreFilledInToo() {
    steppe(
            "job",
            "run",
            batch(
                "parameterized { meta_optional = [\"flag\"] }\nmeta = { \"${node.datacenter}_key\" = \"v\" }",
                "[${NOMAD_META_flag}${NOMAD_META_FLAG}${NOMAD_CPU_CORES}] ${NOMAD_META_dc1_key} ${shells}"))
        .succeeds();
    steppe("job", "dispatch", name).succeeds();
    String child = cluster.api().jobs().list().startingWith(name + "/").get().getFirst().id();
    eventually().until(() -> steppe("job", "status", name).succeeds().contains("dead (succeeded)"));

    assertThat(cluster.steppe("alloc", "logs", "-job", child).succeeds())
        .isEqualTo("[] v ${shells}\n");
  }

  @Test
  void aPortThatDoesNotExistNeverReachesATaskAsText() {
    String file = batch("reschedule { attempts = 0 }", "${NOMAD_PORT_http}");
    assertThat(steppe("job", "plan", file).exits(1))
        .contains("${NOMAD_PORT_http}, which nothing sets");

    steppe("job", "run", file).succeeds();

    eventually()
        .untilAsserted(() ->
            assertThat(steppe("job", "status", name).succeeds())
                .contains("dead (failed)", "refers to ${NOMAD_PORT_http}, which is not set"));
  }

  private String batch(String lines, String argument) {
    return cluster.jobFile(
        """
        job "%s" {
          type = "batch"
          %s
          group "app" {
            task "main" {
              driver = "raw_exec"
              config {
                command = "/bin/echo"
                args    = ["%s"]
              }
            }
          }
        }
        """
            .formatted(name, lines, argument));
  }
}
