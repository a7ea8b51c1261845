package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.steppe.api.platform.auth.Secured.Reply;
import dev.steppe.api.testing.TestNode;
import dev.steppe.core.cluster.Report;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Pools, a namespace's limits and quotas, as an operator and a team meet them. */
class FencesTest {
  private final String team = Secured.newNamespace();
  private final String inTeam = "?namespace=" + team;

  @Test
  void aPoolIsMadeReadAndDeletedAsItsRulesAllow() {
    String path = "/v1/node/pool/" + team;
    Secured owner =
        Secured.holding(
            Secured.unique("owner"), "node_pool '%s*' { policy = 'write' }".formatted(team));
    Secured reader =
        Secured.holding(
            Secured.unique("reader"),
            "node { policy = 'read' }\nnode_pool 'all' { policy = 'deny' }");

    owner.put("/v1/node/pools", Map.of("Name", team, "Meta", Map.of("a", "b"))).json();
    assertThat(owner.get("/v1/node/pools").each("Name")).containsExactly(team);
    assertThat(reader.get("/v1/node/pools").each("Name"))
        .contains(team, "default")
        .doesNotContain("all");
    assertThat(reader.get(path).json().at("/Meta/a").asString()).isEqualTo("b");
    owner.put("/v1/node/pools", Map.of("Name", "other")).isRefused(403, "write");
    owner.get(path + "/nodes").isRefused(403, "node:read");
    reader.delete(path).isRefused(403, "delete");
    owner
        .put(path, Map.of("SchedulerConfiguration", Map.of("MemoryOversubscriptionEnabled", false)))
        .isRefused(400, "scheduler_config");
    ROOT.delete("/v1/node/pool/default").isRefused(400, "built in");

    run("web", "node_pool = '%s'".formatted(team), "").json();
    assertThat(ROOT.get(path + "/jobs?namespace=*").each("ID")).containsExactly("web");
    owner.delete(path).isRefused(409, "jobs");
    ROOT.delete("/v1/job/web" + inTeam).json();
    owner.delete(path).json();
    owner.get(path).isRefused(404, "not found");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          Allowed, a*,   apps,    200
          Allowed, a*,   default, 200
          Allowed, a*,   prod,    400
          Allowed, a*,   all,     400
          Allowed, all,  all,     200
          Denied,  pro*, prod,    400
          Denied,  pro*, all,     400
          Denied,  pro*, apps,    200
          """)
  void aJobKeepsToItsNamespacesPools(String list, String pattern, String pool, int status) {
    fence(Map.of("NodePoolConfiguration", Map.of(list, List.of(pattern)))).json();
    var request = request("web", "node_pool = '%s'".formatted(pool), "");

    assertThat(ROOT.put("/v1/validate/job", request).json().path("Error").asString().isEmpty())
        .isEqualTo(status == 200);
    assertThat(ROOT.put("/v1/job/web/plan", request).status()).isEqualTo(status);
    assertThat(ROOT.put("/v1/jobs", request).status()).isEqualTo(status);
  }

  @Test
  void aJobThatNamesNoPoolGetsTheDefaultAndStaysTheSame() {
    fence(Map.of("NodePoolConfiguration", Map.of("Default", "apps", "Allowed", List.of()))).json();
    run("web", "", "").json();

    JsonNode stored = ROOT.get("/v1/job/web" + inTeam).json();
    assertThat(stored.path("NodePool").asString()).isEqualTo("apps");
    assertThat(run("web", "", "").json().path("NoChanges").asBoolean()).isTrue();
    assertThat(ROOT.put("/v1/jobs", Map.of("Job", stored)).json().path("NoChanges").asBoolean())
        .isTrue();
    JsonNode canonical =
        ROOT.put("/v1/jobs/parse", Map.of("JobHCL", file("web", "", ""), "Canonicalize", true))
            .json();
    assertThat(ROOT.put("/v1/jobs", Map.of("Job", canonical)).json().path("NoChanges").asBoolean())
        .isTrue();
    run("web", "node_pool = 'default'", "").isRefused(400, "It may use apps.");
  }

  @Test
  void driversAndModesAreCheckedForSidecarsRevertsAndDispatchesButStopNothing() {
    run("web", "", "").json();
    run("web", "", "count = 2").json();
    run("task", "type = 'batch'\nparameterized {}", "").json();
    fence(Map.of("Capabilities", Map.of("EnabledTaskDrivers", List.of("raw_exec")))).json();
    run(
            "mesh",
            "",
            "network { mode = 'bridge' }\nservice {\nname = '%s'\nport = '80'\nconnect {\nsidecar_service {}\n}\n}"
                .formatted(team))
        .isRefused(400, "driver \"docker\"", "connect-proxy");

    fence(Map.of("Capabilities", Map.of("DisabledNetworkModes", List.of("host")))).json();
    ROOT.put("/v1/job/web/revert" + inTeam, Map.of("JobVersion", 0))
        .isRefused(400, "network mode \"host\"");
    ROOT.put("/v1/job/task/dispatch" + inTeam, Map.of()).isRefused(400, "network mode \"host\"");
    assertThat(run("web", "", "count = 2").json().path("NoChanges").asBoolean()).isTrue();
    ROOT.delete("/v1/job/web" + inTeam).json();
  }

  @Test
  void aHostVolumeKeepsToTheNamespacesPools() {
    TestNode node =
        TestNode.joinCurrent(Secured.SERVER, team, Secured.LISTENER, Secured.JOIN_TOKEN);
    fence(Map.of("NodePoolConfiguration", Map.of("Default", "apps", "Denied", List.of("default"))))
        .json();

    ROOT.put(
            "/v1/volume/host/create" + inTeam,
            Map.of("Volume", Map.of("Name", "data", "PluginID", "mkdir", "NodeID", node.id())))
        .isRefused(400, "a pool that the namespace allows");
  }

  @Test
  void whatCannotBeKeptIsRefusedByName() {
    fence(Map.of("Capabilities", Map.of("DisabledTaskDrivers", List.of("rawexec"))))
        .isRefused(400, "rawexec");
    fence(Map.of("Capabilities", Map.of("DisabledDrivers", List.of("exec"))))
        .isRefused(400, "DisabledDrivers");
    fence(Map.of("NodePoolConfiguration", Map.of("Allowed", List.of(), "Denied", List.of("a"))))
        .isRefused(400, "not both");
    fence(Map.of("NodePoolConfiguration", Map.of("Denied", List.of("*"))))
        .isRefused(400, "default pool");
    quota(ROOT, Map.of("MemoryMaxMB", 5)).isRefused(400, "RegionLimit.MemoryMaxMB");
    quota(ROOT, Map.of("CPU", "much")).isRefused(400, "whole number");
  }

  @Test
  void aQuotaHoldsForThePeakAndPlanAndRunAgree() {
    Secured.node(team);
    limit(300);
    run("web", "", "count = 3").json();
    var canary = request("web", "meta { release = 2 }", "count = 3\nupdate { canary = 1 }");

    Reply planned = ROOT.put("/v1/job/web/plan", canary);
    planned.isRefused(400, "needs 400 MB at its peak", "300 of 300 MB");
    assertThat(ROOT.put("/v1/jobs", canary).text()).isEqualTo(planned.text());
    limit(400);
    ROOT.put("/v1/jobs", canary).json();
    assertThat(used()).isEqualTo(400);
    run("other", "", "").isRefused(400, "leave 0 of 400 MB");

    Secured member = Secured.with("write", team);
    assertThat(member.get("/v1/quotas").each("Name")).containsExactly(team);
    quota(member, Map.of()).isRefused(403, "quota:write");
    quota(Secured.holding(Secured.unique("finance"), "quota { policy = 'write' }"), Map.of())
        .json();
    ROOT.delete("/v1/quota/" + team).isRefused(409, "namespace");
  }

  @Test
  void overItsQuotaAJobIsRepairedAndMayShrinkButNotGrow() {
    Secured.node(team);
    run("web", "", "count = 3\nupdate { max_parallel = 0 }").json();
    limit(-1);

    scale(4).isRefused(400, "Quota exceeded");
    ROOT.put("/v1/allocation/%s/stop".formatted(wanted().getFirst()), Map.of()).json();
    assertThat(wanted()).hasSize(3);
    scale(2).json();
    assertThat(used()).isEqualTo(200);
  }

  @Test
  void dispatchesAtTheSameMomentShareTheQuota() throws Exception {
    limit(500);
    run("task", "type = 'batch'\nparameterized {}", "").json();

    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Callable<Integer> dispatch =
          () -> ROOT.put("/v1/job/task/dispatch" + inTeam, Map.of()).status();
      assertThat(threads.invokeAll(Collections.nCopies(16, dispatch)))
          .extracting(Future::resultNow)
          .containsOnly(200, 400)
          .filteredOn(status -> status == 200)
          .hasSize(5);
    }
    assertThat(used()).isEqualTo(500);
  }

  @Test
  void aPeriodicLaunchAndASystemJobOnANewNodeWaitForTheQuota() {
    Secured.node(team);
    limit(100);
    run("logs", "type = 'system'", "").json();
    Secured.node(team);
    run(
            "tick",
            "type = 'batch'\nperiodic {\ncrons = ['* * * * * * *']\nprohibit_overlap = true\n}",
            "")
        .json();

    eventually(
        () -> ROOT.get("/v1/job/logs/evaluations" + inTeam).text().contains("memory of quota"));
    eventually(() -> ROOT.get("/v1/steppe/audit" + inTeam).text().contains("delay-launch"));
    assertThat(wanted()).hasSize(1);

    limit(300);
    eventually(() -> wanted().size() == 3);
    ROOT.delete("/v1/job/tick" + inTeam).json();
  }

  @Test
  void aVersionThatTheFenceOrTheQuotaWouldRefuseCannotBeMadeTheOneToRevertTo() {
    String reverts = "update { auto_revert = true }";
    run("web", "", reverts + "\ncount = 5").json();
    run("web", "", reverts).json();
    Map<String, Object> mark = Map.of("JobVersion", 0, "Stable", true);
    Secured.node(team);
    run("web", "", reverts + "\nmeta { release = '2' }").json();

    limit(200);
    ROOT.put("/v1/job/web/stable" + inTeam, mark).isRefused(400, "Quota exceeded");
    fence(Map.of("Capabilities", Map.of("DisabledTaskDrivers", List.of("raw_exec")))).json();
    ROOT.put("/v1/job/web/stable" + inTeam, mark).isRefused(400, "does not allow driver");
  }

  @Test
  void workThatHasFailedForGoodStartsAgainOnlyIfTheQuotaHasRoom() {
    TestNode node = Secured.node(team);
    limit(100);
    run("first", "type = 'batch'", "reschedule {\nattempts = 0\nunlimited = false\n}").json();
    node.report(node.work().getFirst(), Report.Status.FAILED);
    eventually(
        () -> ROOT.get("/v1/job/first" + inTeam).json().path("Status").asString().equals("dead"));
    run("second", "type = 'batch'", "").json();
    Map<String, Object> again = Map.of("EvalOptions", Map.of("ForceReschedule", true));

    ROOT.put("/v1/job/first/evaluate" + inTeam, again).isRefused(400, "Quota exceeded");
    limit(200);
    ROOT.put("/v1/job/first/evaluate" + inTeam, again).json();
  }

  private static void eventually(Callable<Boolean> condition) {
    await().atMost(Duration.ofMinutes(1)).until(condition);
  }

  private List<String> wanted() {
    return ROOT.get("/v1/allocations" + inTeam)
        .json()
        .valueStream()
        .filter(each -> each.path("DesiredStatus").asString().equals("run"))
        .map(each -> each.path("ID").asString())
        .toList();
  }

  private long used() {
    return ROOT.get("/v1/quota/usage/" + team).json().path("Used").findPath("MemoryMB").asLong();
  }

  private void limit(int memoryMb) {
    quota(ROOT, Map.of("MemoryMB", memoryMb)).json();
    fence(Map.of("Quota", team)).json();
  }

  private Reply quota(Secured caller, Map<String, Object> limit) {
    return caller.put(
        "/v1/quota/" + team,
        Map.of("Limits", List.of(Map.of("Region", "global", "RegionLimit", limit))));
  }

  private Reply fence(Map<String, Object> fields) {
    return ROOT.put("/v1/namespace/" + team, fields);
  }

  private Reply scale(int count) {
    return ROOT.put(
        "/v1/job/web/scale" + inTeam, Map.of("Count", count, "Target", Map.of("Group", "app")));
  }

  private Reply run(String id, String jobLines, String groupLines) {
    return ROOT.put("/v1/jobs", request(id, jobLines, groupLines));
  }

  private Map<String, Object> request(String id, String jobLines, String groupLines) {
    return Secured.request(file(id, jobLines, groupLines));
  }

  private String file(String id, String jobLines, String groupLines) {
    return Secured.file(team, groupLines, "one")
        .replace("job \"web\" {", "job '%s' {\n%s".formatted(id, jobLines))
        .replace('\'', '"');
  }
}
