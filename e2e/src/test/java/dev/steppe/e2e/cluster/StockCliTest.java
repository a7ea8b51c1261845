package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.InProcessCli;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Nomad's own CLI on three nodes, with access control on and an operator's client token. */
class StockCliTest {
  private static final String CANARY =
      """
      update {
        canary = 1
        auto_revert = true
        min_healthy_time = "100ms"
      }
      """;

  private static ClosedCluster closed;
  private static DevMode cluster;

  private final String job = "stock-" + UUID.randomUUID().toString().substring(0, 8);

  @BeforeAll
  static void startAClosedClusterAndSignIn() {
    closed = ClosedCluster.start();
    cluster = closed.cluster();
  }

  @AfterAll
  static void stopTheCluster() {
    cluster.close();
  }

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

  private static String nomad(String words) {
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
                command = "/bin/sh"
                args = ["-c", "echo release $RELEASE; exec sleep 600"]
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
    return eventually().until(this::running, running -> running.size() == count);
  }

  /** As the stock CLI sees them. */
  private List<JsonNode> running() {
    return cluster
        .get("/v1/job/" + job + "/allocations")
        .valueStream()
        .filter(allocation -> allocation.path("ClientStatus").asString().equals("running"))
        .toList();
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
  void bothClientsFenceATeam() {
    String manager = closed.management();
    closed.asManager(
        "node pool apply "
            + cluster.jobFile("node_pool \"%s\" {\nmeta { owner = \"shop\" }\n}".formatted(job)));
    closed.asManager(
        "quota apply "
            + cluster.jobFile(
                "name = \"%s\"\nlimit {\nregion = \"global\"\nregion_limit { memory = 999 }\n}"
                    .formatted(job)));
    closed.asManager(
        "namespace apply "
            + cluster.jobFile(
                """
                name = "%1$s"
                quota = "%1$s"
                capabilities { disabled_task_drivers = ["docker"] }
                node_pool_config {
                  default = "%1$s"
                  allowed = []
                }
                """
                    .formatted(job)));
    closed.steppe(manager, "namespace apply -enabled-network-modes=host " + job).succeeds();
    closed.asManager("namespace apply -description=kept " + job);
    closed.steppe(manager, "node pool apply -description=theirs " + job).succeeds();
    closed.steppe(manager, "quota apply -cpu=888 " + job).succeeds();
    String within = " -namespace=" + job + " ";
    String file =
        cluster.jobFile(
            InProcessCli.sleeper("web", "1", "")
                .replaceFirst("update \\{[^}]*}", "parameterized {}\ntype = \"batch\""));

    closed.asManager("job run" + within + file);

    closed.steppe(manager, "job plan" + within + file).succeeds();
    assertThat(closed.steppe(manager, "namespace status " + job).succeeds())
        .contains("only the default", "docker", "host", "kept");
    assertThat(closed.asManager("namespace status " + job)).contains("docker", "0 / 999");
    assertThat(closed.asManager("quota status " + job)).contains("0 / 888", "0 / 999");
    assertThat(closed.steppe(manager, "quota status " + job).succeeds()).contains("0 / 999 MB");
    assertThat(closed.asManager("node pool info " + job)).contains("theirs", "shop");
    assertThat(closed.asManager("node pool jobs" + within + job)).contains("web");
    assertThat(closed.steppe(manager, "node pool jobs" + within + job).succeeds()).contains("web");
    assertThat(closed.asManager("node pool nodes default")).contains("ready");
    assertThat(closed.steppe(manager, "node pool nodes all").succeeds()).contains("ready");
    closed.steppe(manager, "job stop -purge -detach" + within + "web").succeeds();
    closed.asManager("namespace delete " + job);
    closed.asManager("quota delete " + job);
    closed.asManager("node pool delete " + job);
  }

  @Test
  void aNamespaceThatRequiresApprovalTakesOnlyProposals() {
    String manager = closed.management();
    closed.steppe(manager, "namespace apply -meta steppe_approval=required " + job).succeeds();
    closed.asManager("namespace apply -description=kept " + job);
    String file = cluster.jobFile(InProcessCli.sleeper("web", "1", ""));
    String author = closed.operator();
    String within = " -namespace " + job + " ";

    assertThat(cluster.nomad("job", "run", "-namespace=" + job, file).exits(1))
        .contains("steppe job propose");
    String proposed = closed.steppe(author, "job propose -m first" + within + file).succeeds();
    String id = proposed.strip().replaceAll("(?s).*/ui/proposals/", "").substring(0, 8);
    assertThat(proposed).contains("2 created", cluster.address() + "/ui/proposals/");
    assertThat(closed.steppe(author, "proposal list -namespace " + job).succeeds())
        .contains(id, "pending", "operator", "first");
    assertThat(closed.steppe(author, "proposal approve " + id).exits(1)).contains("approve-plan");
    assertThat(closed.steppe(manager, "proposal show -hcl " + id).succeeds()).contains("hunter-1");
    closed.steppe(manager, "proposal approve -m fine " + id).succeeds();
    assertThat(closed.steppe(author, "proposal apply " + id).succeeds()).contains("successful");
    assertThat(closed.steppe(author, "job propose -m again" + within + file).succeeds())
        .contains("no changes");

    String scale =
        closed
            .steppe(author, "job scale -propose more" + within + "web 3")
            .succeeds()
            .strip()
            .replaceAll("(?s).*/", "");
    String purge =
        closed
            .steppe(author, "job stop -purge -propose done" + within + "web")
            .succeeds()
            .strip()
            .replaceAll("(?s).*/", "");
    assertThat(closed.steppe(manager, "proposal apply -override hurry " + purge).succeeds())
        .contains("purged");
    assertThat(closed.steppe(author, "proposal show " + scale).succeeds())
        .contains("stale", "job.purge by Bootstrap Token", "scale \"app\" to 3");
    closed.steppe(author, "proposal reject " + scale).succeeds();
    assertThat(closed.steppe(author, "proposal list -namespace " + job).succeeds())
        .contains("No open proposals");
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
  void aVersionThatFailsItsChecksRevertsByItself() {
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
    assertThat(closed.steppe(closed.operator(), "audit " + job).succeeds())
        .contains("steppe  job.auto-revert");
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
    assertThat(nomad("node status")).contains("node-1", "node-3");
    assertThat(cluster.nomad("system", "gc").exits(1)).contains("Permission denied");
    assertThat(closed.asManager("system gc")).isBlank();
  }

  @Test
  void itInspectsAndSteersAnAllocation() {
    String file = file(CANARY, "", 1);
    assertThat(nomad("job validate " + file)).contains("successful");
    run(file);
    JsonNode running = awaitRunning(1).getFirst();
    String allocation = shortId(running, "ID");

    assertThat(nomad("job status")).contains(job);
    assertThat(nomad("job allocs " + job)).contains(allocation);
    assertThat(nomad("job eval " + job)).contains("complete");
    assertThat(nomad("eval status " + shortId(running, "EvalID"))).contains(job);
    assertThat(nomad("deployment status " + shortId(deployment(), "ID"))).contains("successful");
    assertThat(nomad("alloc logs " + allocation)).contains("release 1");
    assertThat(nomad("alloc fs " + allocation + " alloc/logs")).contains("main.stdout.0");
    nomad("alloc signal -s SIGCONT " + allocation);
    nomad("alloc restart " + allocation);
    assertThat(nomad("alloc stop " + allocation)).contains("complete");

    assertThat(
            closed
                .steppe(
                    closed.operator(), "audit -kind=allocation " + running.path("ID").asString())
                .succeeds())
        .containsSubsequence(
            "operator", "allocation.stop", "allocation.restart", "allocation.signal", "SIGCONT");
  }

  @Test
  void itKeepsVariablesInANamespace() {
    closed.asManager("namespace apply -description=Vault " + job);
    String variable = " -namespace=" + job + " app/db";

    nomad("var put" + variable + " password=hunter2");
    assertThat(nomad("var get -item=password" + variable)).contains("hunter2");
    assertThat(nomad("var list -namespace=*")).contains(job, "app/db");
    nomad("var purge" + variable);

    assertThat(closed.asManager("namespace delete " + job)).contains("deleted");
  }

  @Test
  void itManagesTokensAndPolicies() {
    assertThat(nomad("acl token self")).contains("operator", "client");
    assertThat(nomad("acl policy info operator")).contains("node { policy");
    assertThat(closed.asManager("acl policy list") + closed.asManager("acl token list"))
        .contains("operator", "Bootstrap Token");
    assertThat(cluster.nomad("acl", "bootstrap").exits(1)).contains("already done");
  }

  @Test
  void anUnchangedFileIsNoChangeWhoeverSendsIt() {
    String file = file(CANARY, "", 1);
    run(file);

    assertThat(nomad("job plan " + file) + closed.asManager("job plan " + file))
        .doesNotContain("in-place");
    assertThat(closed.asManager("job run " + file)).contains("no changes");

    assertThat(cluster.get("/v1/job/" + job).path("Version").asInt()).isZero();
    assertThat(cluster.get("/v1/job/" + job + "/deployments")).hasSize(1);
  }

  @Test
  void ourOwnClientSetsUpATeamThatThenKeepsToItsNamespace() {
    String management = closed.management();
    String inTeam = " -namespace=" + job;
    closed.steppe(management, "namespace apply -meta=owner=web " + job).succeeds();
    closed
        .steppe(
            management,
            "acl policy apply "
                + job
                + " "
                + cluster.jobFile("namespace \"%s\" { policy = \"write\" }".formatted(job)))
        .succeeds();
    JsonNode token =
        JsonMapper.shared()
            .readTree(
                closed
                    .steppe(management, "acl token create -json -name=ci -ttl=1h -policy=" + job)
                    .succeeds());
    String ci = token.path("SecretID").asString();
    String accessor = token.path("AccessorID").asString();
    String plan = cluster.jobFile("");

    assertThat(closed.steppe(ci, "job run " + file("", "", 1)).exits(1))
        .contains("submit-job in namespace \"default\"");
    assertThat(
            closed
                .steppe(ci, "job run " + file("namespace = \"default\"", "", 1) + inTeam)
                .exits(1))
        .contains("Permission denied");
    closed.steppe(ci, "job plan -out=" + plan + " " + file(CANARY, "", 1) + inTeam).exits(1);
    closed.steppe(ci, "job apply " + plan).succeeds();
    closed.steppe(ci, "job run -detach " + file("namespace = \"" + job + "\"", "", 2)).succeeds();

    assertThat(closed.steppe(ci, "audit").succeeds())
        .containsSubsequence(
            "ci (", "job.update " + job + "@" + job, "\"1\" => \"2\"", "job.create");
    assertThat(closed.steppe(ci, "namespace list").succeeds())
        .contains(job)
        .doesNotContain("default");
    assertThat(closed.steppe(ci, "namespace status " + job).succeeds()).contains("owner", "web");
    assertThat(
            closed.steppe(ci, "acl policy list").succeeds()
                + closed.steppe(ci, "acl policy info " + job).succeeds())
        .contains("write")
        .doesNotContain("operator");
    closed.steppe(ci, "job stop -purge -detach " + job + inTeam).succeeds();
    closed.steppe(management, "acl token update -name=old " + accessor).succeeds();
    assertThat(
            closed.steppe(management, "acl token list").succeeds()
                + closed.steppe(management, "acl token info " + accessor).succeeds())
        .contains("old")
        .doesNotContain(ci);
    closed.steppe(management, "acl token delete " + accessor).succeeds();
    closed.steppe(management, "acl policy delete " + job).succeeds();
    closed.steppe(management, "namespace delete " + job).succeeds();
    assertThat(closed.steppe(ci, "acl token self").exits(1)).contains("the token is not known");
    assertThat(closed.steppe("", "acl bootstrap").exits(1)).contains("already done");
  }
}
