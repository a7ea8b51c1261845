package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A node's meta, metrics and log. */
@Tag("slow")
@SecondLane
class NodeToolsTest {
  private static final int MONITOR_PORT = TestServices.freePort();
  private static final RolesApart CLUSTER = RolesApart.using(RolesApart.sharedConsul().address());
  private static Program agent;
  private static String node;

  @BeforeAll
  static void start() {
    CLUSTER.withVariable("STEPPE_NODES_HEARTBEATTTL", "10m").startServer();
    agent =
        CLUSTER
            .withAgentVariable("STEPPE_MONITOR_PORT", "" + MONITOR_PORT)
            .withAgentVariable("STEPPE_AGENT_META_OLD", "yes")
            .startAgent("tools");
    node = CLUSTER.get("/v1/nodes").at("/0/ID").asString();
  }

  @AfterAll
  static void stop() {
    CLUSTER.close();
  }

  @Test
  void appliedMetaPlacesWorkReachesTasksAndSurvivesARestart() {
    run(
        "racked",
        "system",
        "constraint {\nattribute = \"${meta.rack}\"\nvalue = \"r1\"\n}",
        "echo rack ${meta.rack}; exec sleep 600");
    assertThat(steppe("node", "meta", "apply", "-plan", "tools", "rack=r1").exits(1))
        .contains("Job \"racked\"");
    assertThat(CLUSTER.get("/v1/job/racked/allocations")).isEmpty();

    CLUSTER.nomad("node", "meta", "apply", "-node-id", node, "-unset", "old", "rack=r1").succeeds();

    assertThat(CLUSTER.get("/v1/node/" + node).at("/Meta/rack").asString()).isEqualTo("r1");
    String allocation = running("racked");
    eventually()
        .until(
            () -> CLUSTER.nomad("alloc", "logs", "-stdout", allocation).out().contains("rack r1"));

    agent.kill();
    agent = CLUSTER.startAgent("tools");

    assertThat(CLUSTER.nomad("node", "meta", "read", "-node-id", node).succeeds())
        .containsPattern("(?s)Dynamic Meta.*old += <unset>.*rack += r1.*Static Meta.*old += yes");
    assertThat(running("racked")).isEqualTo(allocation);
    assertThat(steppe("node", "meta", "apply", "tools", "-unset", "rack").succeeds())
        .contains("stop racked.app[0]");
    eventually().until(() -> CLUSTER.allocations("racked", "running").isEmpty());
    assertThat(steppe("node", "meta", "read", "tools").succeeds())
        .contains("(unset)")
        .doesNotContain("rack");
    assertThat(CLUSTER.get("/v1/steppe/audit?subject=" + node).toString())
        .contains("node.set-meta");
  }

  @Test
  void metaNeverTakesARunningServiceDown() {
    steppe("node", "meta", "apply", "tools", "zone=a", "colour=red", "fit=yes").succeeds();
    run(
        "zoned",
        "service",
        """
        constraint {
          attribute = "${meta.fit}"
          value     = "yes"
        }
        service {
          name     = "zoned-${meta.zone}"
          tags     = ["${meta.colour}"]
          provider = "nomad"
        }
        """,
        "exec sleep 600");
    String allocation = running("zoned");

    assertThat(CLUSTER.nomad("node", "meta", "apply", "-node-id", node, "zone=b").exits(1))
        .contains("a service of job \"zoned\"", "Drain the node first");
    assertThat(steppe("node", "meta", "apply", "tools", "a b=c").exits(1)).contains("identifiers");
    assertThat(steppe("node", "meta", "apply", "tools", "colour=blue", "fit=no").succeeds())
        .doesNotContain("zoned");

    eventually()
        .until(
            () -> CLUSTER.get("/v1/service/zoned-a").at("/0/Tags/0").asString("").equals("blue"));
    assertThat(running("zoned")).isEqualTo(allocation);
  }

  @Test
  void aNodesMetricsNameItsTasksOnlyToThoseWithAToken() {
    // Its CPU is all in children that have ended.
    run(
        "busy",
        "service",
        "",
        "for i in 1 2 3 4 5; do head -c 9000000 /dev/zero | md5sum; done; sleep 600");
    String task =
        "\\{alloc_id=\"%s\",host=\"tools\",job=\"busy\",namespace=\"default\",task=\"main\",task_group=\"app\"} "
            .formatted(running("busy"));

    eventually()
        .untilAsserted(() ->
            assertThat(metrics("&node_id=" + node))
                .containsPattern("nomad_client_allocs_cpu_total_ticks_count" + task + "[1-9]")
                .containsPattern("nomad_client_allocs_memory_usage" + task + "[1-9]")
                .containsPattern("nomad_client_allocs_memory_allocated" + task + "3.145728E8"));
    assertThat(
            Http.get(
                    URI.create(
                        "http://127.0.0.1:%d/v1/metrics?format=prometheus".formatted(MONITOR_PORT)))
                .body())
        .containsPattern(
            "nomad_client_allocated_memory\\{datacenter=\"dc1\",host=\"tools\",node_class=\"none\",node_id=\"%s\",node_pool=\"default\",node_scheduling_eligibility=\"eligible\",node_status=\"ready\"} [1-9]"
                .formatted(node))
        .contains("nomad_client_host_cpu_idle{cpu=\"cpu0\"")
        .doesNotContain("busy");
  }

  @Test
  void metricsFollowRestartsAndEligibility() {
    run("restless", "service", "", "exec sleep 600");
    steppe("alloc", "restart", running("restless")).succeeds();
    steppe("node", "eligibility", "-disable", "tools").succeeds();
    try {
      eventually()
          .untilAsserted(() ->
              assertThat(metrics("") + metrics("&node_id=" + node))
                  .containsPattern("steppe_job_restarts\\{.*job=\"restless\".*} 1.0")
                  .containsPattern("nomad_client_allocs_restart\\{.*job=\"restless\".*} 1.0")
                  .containsPattern("steppe_node_eligible\\{.*} 0.0")
                  .contains("node_scheduling_eligibility=\"ineligible\""));
    } finally {
      steppe("node", "eligibility", "-enable", "tools").succeeds();
    }
  }

  @Test
  void theLogsOfTheServerAndOfANodeCanBeFollowed() {
    Map<String, String> address = Map.of("NOMAD_ADDR", CLUSTER.address().toString());
    try (var ofNode = Program.nomad(address, List.of("monitor", "-json", "-node-id", node));
        var ofServer = Program.steppe(address, List.of("monitor"))) {
      // Either may begin to listen only after a line was written.
      eventually()
          .until(() -> {
            steppe("node", "meta", "apply", "tools", "tick=" + UUID.randomUUID()).succeeds();
            return ofNode.out().contains("\"@message\":\"Applied meta to this node: [tick]\"")
                && ofServer
                    .out()
                    .contains("[INFO] api.task.NodeMeta: Node tools has new meta: [tick]");
          });
      assertThat(ofServer.out()).doesNotContain("Applied meta");
    }
  }

  private static String metrics(String query) {
    return Http.get(CLUSTER.address().resolve("/v1/metrics?format=prometheus" + query)).body();
  }

  private static Program.Result steppe(String... arguments) {
    return InProcessCli.steppe(CLUSTER, arguments);
  }

  private static void run(String name, String type, String groupLines, String script) {
    String file =
        """
        job "%s" {
          type = "%s"
          group "app" {
            %s
            task "main" {
              driver = "raw_exec"
              config {
                command = "/bin/sh"
                args    = ["-c", "%s"]
              }
            }
          }
        }
        """
            .formatted(name, type, groupLines, script);
    steppe("job", "run", "-detach", CLUSTER.jobFile(file)).succeeds();
  }

  private static String running(String job) {
    return eventually()
        .until(() -> CLUSTER.allocations(job, "running"), found -> found.size() == 1)
        .getFirst()
        .id();
  }
}
