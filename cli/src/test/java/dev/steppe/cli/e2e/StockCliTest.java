package dev.steppe.cli.e2e;

import static dev.steppe.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.cli.harness.DevMode;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Nomad's own CLI, steering jobs, deployments and nodes on three nodes. */
class StockCliTest {
  private static final String CANARY =
      """
      update {
        canary = 1
        auto_revert = true
        min_healthy_time = "100ms"
      }
      """;

  private final DevMode cluster = DevMode.shared();
  private final String job = "stock-" + UUID.randomUUID().toString().substring(0, 8);

  @AfterEach
  void leaveTheClusterAsItWas() {
    for (JsonNode node : cluster.get("/v1/nodes")) {
      if (node.path("SchedulingEligibility").asString().equals("ineligible")) {
        nomad("node drain -disable -yes " + node.path("ID").asString());
      }
    }
    cluster
        .get("/v1/jobs?prefix=" + job)
        .forEach(it -> nomad("job stop -purge -yes " + it.path("ID").asString()));
  }

  private String nomad(String words) {
    return cluster.nomad(words.split(" ")).succeeds();
  }

  private String file(String jobLines, String groupLines, int release) {
    return cluster.jobFile(
        """
        job "%s" {
          %s
          group "app" {
            %s
            task "main" {
              driver = "raw_exec"
              config {
                command = "/bin/sleep"
                args = ["600"]
              }
              env { RELEASE = "%d" }
            }
          }
        }
        """
            .formatted(job, jobLines, groupLines, release));
  }

  private String run(String file) {
    return cluster.nomad("job", "run", file).succeeds();
  }

  private JsonNode deployment() {
    return cluster.get("/v1/job/" + job + "/deployment");
  }

  private void awaitHealthyCanary() {
    eventually().until(() -> deployment().at("/TaskGroups/app/HealthyAllocs").asInt() == 1);
  }

  private void awaitSuccess() {
    eventually().until(() -> deployment().path("Status").asString().equals("successful"));
  }

  private String startCanary(String file) {
    cluster.nomad("job", "run", "-detach", file).succeeds();
    awaitHealthyCanary();
    return shortId(deployment(), "ID");
  }

  private List<JsonNode> awaitRunning(int count) {
    return eventually()
        .until(() -> cluster.allocations(job, "running"), running -> running.size() == count);
  }

  private static String shortId(JsonNode json, String field) {
    return json.path(field).asString().substring(0, 8);
  }

  private static String role(JsonNode allocation) {
    return "v"
        + allocation.path("JobVersion")
        + (allocation.at("/DeploymentStatus/Canary").asBoolean() ? " canary" : "");
  }

  @Test
  void itPlansPromotesScalesRevertsAndShowsAJob() {
    run(file(CANARY, "", 1));
    String second = file(CANARY, "", 2);
    assertThat(cluster.nomad("job", "plan", second).exits(1))
        .contains(
            "Env[RELEASE]: \"1\" => \"2\" (forces create/destroy update)",
            "wave 2: wait for promotion",
            "because the job changed");
    assertThat(cluster.nomad("job", "run", "-check-index", "1", second).exits(1))
        .contains("Job not updated");

    String deployment = startCanary(second);
    assertThat(nomad("deployment pause " + deployment)).contains("paused");
    assertThat(nomad("deployment resume -detach " + deployment)).contains("resumed");
    nomad("job promote " + job);
    awaitSuccess();
    nomad("job scale " + job + " 2");

    assertThat(nomad("job history -p " + job)).contains("Count: \"1\" => \"2\"", "Env[RELEASE]");
    assertThat(nomad("job inspect -hcl " + job)).contains("count = 2");
    assertThat(nomad("job status -evals " + job)).contains("job-scaling", "Latest Deployment");
    assertThat(nomad("deployment list") + nomad("job deployments " + job)).contains(deployment);
    JsonNode allocation = awaitRunning(2).getFirst();
    assertThat(nomad("alloc status -verbose " + shortId(allocation, "ID")))
        .contains("placed because");
    assertThat(nomad("node status -verbose " + shortId(allocation, "NodeID")))
        .contains(allocation.path("ID").asString());
    assertThat(nomad("status " + shortId(allocation, "EvalID"))).contains(job, "complete");
    assertThat(nomad("eval list -job " + job)).contains(shortId(allocation, "EvalID"));

    nomad("job revert -detach " + job + " 0");
    assertThat(nomad("deployment fail -detach " + shortId(deployment(), "ID")))
        .contains("Auto-reverted to job version 2");
  }

  @Test
  void drainingAPromotedCanaryGivesOneOrdinaryReplacement() {
    run(file(CANARY, "", 1));
    String deployment = startCanary(file(CANARY, "", 2));
    nomad("deployment promote " + deployment);
    JsonNode promoted = awaitRunning(1).getFirst();

    assertThat(nomad("node drain -enable -yes " + shortId(promoted, "NodeID")))
        .contains("Drain complete");

    assertThat(awaitRunning(1)).map(StockCliTest::role).containsExactly("v1");
    assertThat(cluster.get("/v1/job/" + job + "/allocations")).hasSize(3);
    assertThat(shortId(deployment(), "ID")).isEqualTo(deployment);
  }

  @Test
  void drainingACanaryAndTheOldInstanceGivesANewOneOfEach() {
    List<String> nodes =
        cluster.get("/v1/nodes").valueStream().map(node -> shortId(node, "ID")).toList();
    nodes.stream().skip(1).forEach(node -> nomad("node eligibility -disable " + node));
    run(file(CANARY, "", 1));
    String deployment = startCanary(file(CANARY, "", 2));
    nomad("node eligibility -enable " + nodes.getLast());

    nomad("node drain -enable -yes " + nodes.getFirst());

    List<JsonNode> moved = awaitRunning(2);
    assertThat(moved).map(StockCliTest::role).containsExactlyInAnyOrder("v0", "v1 canary");
    assertThat(moved).map(it -> shortId(it, "NodeID")).containsOnly(nodes.getLast());
    awaitHealthyCanary();
    nomad("deployment promote " + deployment);
    awaitSuccess();
    assertThat(awaitRunning(1)).map(StockCliTest::role).containsExactly("v1");
  }

  @Test
  void d10_aVersionThatFailsItsChecksRevertsByItself() {
    run(file(CANARY, "", 1));
    String impatient =
        CANARY.replace("canary = 1", "healthy_deadline = \"2s\"\nprogress_deadline = \"5s\"");
    String nothingListens =
        """
        network {
          port "http" {}
        }
        service {
          port = "http"
          check {
            type = "tcp"
            interval = "1s"
            timeout = "1s"
          }
        }
        """;

    String watched = cluster.nomad("job", "run", file(impatient, nothingListens, 2)).exits(1);

    assertThat(watched).contains("rolling back to job version 0");
    awaitSuccess();
    assertThat(cluster.get("/v1/job/" + job).at("/TaskGroups/0/Tasks/0/Env/RELEASE").asString())
        .isEqualTo("1");
    assertThat(awaitRunning(1)).map(StockCliTest::role).containsExactly("v2");
  }

  @Test
  void itReschedulesStopsAndStartsAJob() {
    run(file(CANARY, "", 1));
    String first = shortId(awaitRunning(1).getFirst(), "ID");

    assertThat(nomad("job restart -yes -reschedule " + job))
        .contains("Allocation \"" + first + "\" replaced");
    nomad("job stop " + job);
    awaitRunning(0);

    assertThat(nomad("job start " + job)).contains("successful");
  }

  @Test
  void itDispatchesAndForcesChildJobs() {
    run(file("type = \"batch\"\nparameterized {}", "", 1));
    String dispatch = "job dispatch -idempotency-token once " + job;
    String child = nomad(dispatch).lines().findFirst().orElseThrow();
    assertThat(nomad(dispatch)).contains(child);
    assertThat(nomad("job status " + job)).contains(job + "/dispatch-");
    nomad("job stop -purge -yes " + job);

    assertThat(run(file("type = \"batch\"\nperiodic { crons = [\"0 0 29 2 *\"] }", "", 1)))
        .contains("next launch");
    assertThat(nomad("job periodic force " + job)).contains(job + "/periodic-");
  }

  @Test
  void itDescribesTheCluster() {
    assertThat(nomad("server members")).containsPattern("alive +true");
    assertThat(nomad("namespace list")).contains("default");
    assertThat(nomad("node pool list")).contains("all", "default");
    assertThat(nomad("system gc")).isBlank();
  }
}
