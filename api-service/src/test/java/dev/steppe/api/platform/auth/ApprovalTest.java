package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.ROOT;
import static dev.steppe.api.platform.auth.Secured.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.platform.auth.RouteRulesTest.Route;
import dev.steppe.api.platform.auth.Secured.Reply;
import dev.steppe.api.testing.TestNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** A namespace that requires approval, as an author, a reviewer and an operator meet it. */
class ApprovalTest {
  private static final String REVERTS =
      "update {\nauto_revert = true\nmin_healthy_time = \"0s\"\nhealth_check = \"task_states\"\n}";

  private final String team = Secured.newNamespace();
  private final String inTeam = "?namespace=" + team;
  private final TestNode node = Secured.node(team);
  private Secured ann;
  private Secured bob;

  @BeforeEach
  void runAJobAndRequireApproval() {
    ROOT.put("/v1/jobs", request("one")).json();
    requireApproval(team);
    ROOT.put(
            "/v1/acl/policy/" + team,
            Map.of(
                "Rules",
                "namespace \"%s\" {\npolicy = \"write\"\ncapabilities = [\"approve-plan\"]\n}"
                    .formatted(team)))
        .json();
    ann = person("ann");
    bob = person("bob");
  }

  @Test
  void aSecondPersonApprovesAndExactlyThatIsAppliedOnce() {
    ann.put("/v1/jobs", request("two"))
        .isRefused(403, "Nothing was changed", "steppe job propose -namespace " + team);
    assertThat(
            ann.put("/v1/job/web/plan", request("two"))
                .json()
                .path("Notices")
                .findValuesAsString("Kind"))
        .contains("needs-approval");
    assertThat(ann.put("/v1/jobs", request("one")).json().path("NoChanges").asBoolean()).isTrue();
    assertThat(propose(ann, request("one")).json().path("NoChanges").asBoolean()).isTrue();

    String proposal = proposed(ann, request("hunter2"));
    assertThat(proposed(ann, request("hunter2"))).isEqualTo(proposal);
    assertThat(bob.get(proposal).text()).contains("DB_PASSWORD").doesNotContain("hunter2");
    assertThat(bob.get(proposal + "/job").text()).contains("hunter2");
    ann.put(proposal + "/apply", Map.of()).isRefused(409, "has not been approved");
    assertThat(version()).isZero();
    bob.put(proposal + "/approve", Map.of("Comment", "fine")).json();
    assertThat(ann.put(proposal + "/apply", Map.of()).json().path("JobVersion").asInt()).isOne();

    assertThat(ROOT.get("/v1/job/web" + inTeam).text()).contains("hunter2");
    assertThat(bob.get(proposal).json().path("Status").asString()).isEqualTo("applied");
    bob.put(proposal + "/apply", Map.of()).isRefused(409, "was applied by ann");
    assertThat(audit())
        .contains(
            "job.propose ann",
            "job.approve bob",
            "job.apply ann",
            "job.update ann",
            "proposed by ann, approved by bob");
    assertThat(
            SERVER
                .bean(JdbcClient.class)
                .sql("SELECT p::text FROM proposal p WHERE namespace = ?")
                .param(team)
                .query(String.class)
                .single())
        .doesNotContain("hunter2");
  }

  @Test
  void theAuthorCannotApproveUnderAnyTokenNorCanOneWithoutTheRight() {
    String proposal = proposed(ann, request("two")) + "/approve";

    ann.put(proposal, Map.of()).isRefused(403, "the author");
    person(" ANN").put(proposal, Map.of()).isRefused(403, "the author");
    Secured.issued(Map.of("Name", "ann", "Type", "management"))
        .put(proposal, Map.of())
        .isRefused(403, "the author");
    person("").put(proposal, Map.of()).isRefused(403, "a token that has a name");
    Secured.with("write", team).put(proposal, Map.of()).isRefused(403, "approve-plan");
    bob.put(proposed(person(""), request("three")) + "/approve", Map.of())
        .isRefused(403, "a token that has a name");
  }

  @Test
  void aProposalIsStaleOnceTheJobHasChangedAndSaysWhoChangedWhat() {
    String first = proposed(ann, request("two"));
    bob.put(first + "/approve", Map.of()).json();
    carryOut(bob, ann, Map.of("JobID", "web", "Stop", Map.of()));

    JsonNode shown = ann.get(first).json();
    assertThat(shown.path("Status").asString()).isEqualTo("stale");
    assertThat(shown.at("/Review/Stale").asString())
        .contains("The job changed after it was planned");
    assertThat(shown.at("/Review/ChangedSince/0").toString()).contains("job.stop", "bob", "stop");
    assertThat(ann.get("/v1/steppe/proposals" + inTeam + "&open=true").each("Status"))
        .containsExactly("stale");
    ann.put(first + "/apply", Map.of()).isRefused(409, "is stale", "job.stop by bob");
    ROOT.put(first + "/apply", Map.of("Override", "hurry")).isRefused(409, "is stale");
  }

  @Test
  void aProposalIsStaleWhileItsEffectIsAnother() {
    String proposal = proposed(ann, request("two"));

    ROOT.put("/v1/node/" + node.id() + "/eligibility", Map.of("Eligibility", "ineligible")).json();
    bob.put(proposal + "/approve", Map.of()).isRefused(409, "is stale", "now would not");

    ROOT.put("/v1/node/" + node.id() + "/eligibility", Map.of("Eligibility", "eligible")).json();
    assertThat(bob.put(proposal + "/approve", Map.of()).json().path("Status").asString())
        .isEqualTo("approved");
  }

  @Test
  void aRejectionIsFinalAndOnlyAManagerOverridesWithAReason() {
    String rejected = proposed(ann, request("two"));
    bob.put(rejected + "/approve", Map.of()).json();
    Secured.with("write", team).put(rejected + "/reject", Map.of()).isRefused(403, "approve-plan");
    ann.put(rejected + "/reject", Map.of("Comment", "on second thoughts")).json();
    ROOT.put(rejected + "/apply", Map.of("Override", "hurry"))
        .isRefused(409, "was rejected by ann");

    String urgent = proposed(ann, request("three")) + "/apply";
    ROOT.put("/v1/jobs", request("three")).isRefused(403, "requires an approved plan");
    ROOT.put(urgent, Map.of("Override", " ")).isRefused(409, "has not been approved");
    bob.put(urgent, Map.of("Override", "hurry")).isRefused(403, "a management token");
    ROOT.put(urgent, Map.of("Override", "incident 42")).json();

    assertThat(version()).isOne();
    assertThat(audit()).containsPattern("job.override .*proposed by ann: incident 42");
  }

  @Test
  void everyOperationCanBeProposedAndABadRolloutIsStoppedAtOnce() {
    settle();
    carryOut(ann, bob, Map.of("JobID", "web", "Scale", Map.of("Group", "app", "Count", 2)));
    settle();
    carryOut(ann, bob, request("bad"));

    ann.put("/v1/deployment/fail/" + deployment().path("ID").asString(), Map.of()).json();
    assertThat(audit()).contains("job.auto-revert");
    assertThat(version()).isEqualTo(3);

    carryOut(ann, bob, Map.of("JobID", "web", "Revert", Map.of("JobVersion", 0)));
    carryOut(ann, bob, Map.of("JobID", "web", "Redeploy", Map.of()));
    assertThat(version()).isEqualTo(5);
    carryOut(ann, bob, Map.of("JobID", "web", "Stop", Map.of("Purge", true)));
    ROOT.get("/v1/job/web" + inTeam).isRefused(404, "not found");
  }

  @Test
  void anApprovedParameterizedOrPeriodicJobLaunchesWithoutApprovalAndItsChildCannotBeEdited() {
    for (String block : List.of("parameterized {}", "periodic { crons = [\"@yearly\"] }")) {
      String id = block.split(" ", 2)[0];
      carryOut(
          ann,
          bob,
          Secured.request(
              Secured.file(team, "", "x")
                  .replace(
                      "job \"web\" {", "job \"%s\" {\ntype = \"batch\"\n%s".formatted(id, block))));
    }

    ann.put("/v1/job/periodic/periodic/force" + inTeam, Map.of()).json();
    String child =
        ann.put("/v1/job/parameterized/dispatch" + inTeam, Map.of())
            .json()
            .path("DispatchedJobID")
            .asString();

    JsonNode edited =
        Secured.JSON.readTree(
            ROOT.get("/v1/job/" + child + inTeam).text().replace("/bin/true", "/bin/false"));
    ann.put("/v1/jobs", Map.of("Job", edited)).isRefused(403, "requires an approved plan");
  }

  /**
   * The same requests show which routes can change a job at all, so that none passes for want of a
   * good body.
   */
  @Test
  void noRouteGetsRoundApproval() {
    String open = Secured.newNamespace();
    Secured.node(open);
    Secured anywhere =
        Secured.holding(
            open,
            "namespace '*' {\npolicy = 'write'\ncapabilities = ['approve-plan', 'alloc-node-exec']\n}");
    ROOT.put("/v1/namespace", Map.of("Name", team)).json();
    giveAHistory(team);
    requireApproval(team);
    String guarded = state(team);
    String before = giveAHistory(open);
    Set<String> changing = new TreeSet<>();

    Set<Route> routes = RouteRulesTest.handlers().keySet();
    for (Route route : routes) {
      boolean alias =
          route.method().equals("POST") && routes.contains(new Route("PUT", route.pattern()));
      if (!route.method().equals("GET") && !alias && route.pattern().startsWith("/v1/")) {

        attempt(route, anywhere, open);
        if (!state(open).equals(before)) {
          changing.add(route.method() + " " + route.pattern());
          before = giveAHistory(open);
          attempt(route, ROOT, team);
        }
        attempt(route, anywhere, team);
        assertThat(state(team)).as("after %s", route).isEqualTo(guarded);
      }
    }

    assertThat(changing)
        .containsExactlyInAnyOrder(
            "PUT /v1/jobs",
            "PUT /v1/job/{id}",
            "DELETE /v1/job/{id}",
            "PUT /v1/job/{id}/scale",
            "PUT /v1/job/{id}/revert",
            "PUT /v1/job/{id}/stable",
            "PUT /v1/steppe/job/{id}/redeploy");
  }

  /** Two versions, with no deployment that would hold a scale back. */
  private static String giveAHistory(String namespace) {
    ROOT.delete("/v1/job/web?purge=true&namespace=" + namespace).json();
    for (String release : List.of("old", "new")) {
      ROOT.put(
              "/v1/jobs",
              Secured.request(Secured.file(namespace, "update { max_parallel = 0 }", release)))
          .json();
    }
    return state(namespace);
  }

  private static String state(String namespace) {
    Reply versions = ROOT.get("/v1/job/web/versions?namespace=" + namespace);
    return versions.status() == 404
        ? ""
        : versions
            .json()
            .path("Versions")
            .valueStream()
            .map(job ->
                "%s %s %s"
                    .formatted(job.path("Version"), job.path("Stable"), job.path("TaskGroups")))
            .collect(Collectors.joining("\n"));
  }

  private static void attempt(Route route, Secured caller, String namespace) {
    Map<String, Object> body =
        new HashMap<>(Secured.request(Secured.file(namespace, "", "smuggled")));
    body.putAll(
        Map.of(
            "Count",
            3,
            "Target",
            Map.of("Group", "app"),
            "JobVersion",
            0,
            "Stable",
            true,
            "Message",
            "why",
            "All",
            true));
    String subject = "web";
    if (route.pattern().startsWith("/v1/steppe/proposal/")) {
      subject =
          caller
              .put(
                  "/v1/steppe/proposals",
                  RouteRulesTest.bodyFor(new Route("PUT", "/v1/steppe/proposals"), body))
              .json()
              .at("/Proposal/ID")
              .asString();
    } else if (route.pattern().contains("/allocation/")) {
      subject = ROOT.get("/v1/job/web/allocations?namespace=" + namespace).each("ID").getFirst();
    }
    String path =
        route.pattern().replaceAll("\\{[^}]*}|\\*\\*", subject)
            + "?purge=true&namespace="
            + namespace;
    Secured.open(
            caller.to(
                route.method(),
                path,
                Secured.JSON.writeValueAsString(RouteRulesTest.bodyFor(route, body))))
        .body()
        .close();
  }

  private static void requireApproval(String namespace) {
    ROOT.put("/v1/namespace", Map.of("Name", namespace, "Meta", Map.of("steppe_approval", "no")))
        .isRefused(400, "required");
    ROOT.put(
            "/v1/namespace",
            Map.of("Name", namespace, "Meta", Map.of("steppe_approval", "required")))
        .json();
  }

  private void carryOut(Secured author, Secured approver, Map<String, Object> change) {
    String proposal = proposed(author, change);
    approver.put(proposal + "/approve", Map.of()).json();
    author.put(proposal + "/apply", Map.of()).json();
  }

  private void settle() {
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> {
          node.obey();
          return deployment().path("Status").asString().equals("successful");
        });
  }

  private JsonNode deployment() {
    return ROOT.get("/v1/job/web/deployment" + inTeam).json();
  }

  private Secured person(String name) {
    return Secured.issued(Map.of("Name", name, "Type", "client", "Policies", List.of(team)));
  }

  private Map<String, Object> request(String password) {
    return Secured.request(Secured.file(team, REVERTS, password));
  }

  private Reply propose(Secured author, Map<String, Object> change) {
    Map<String, Object> body = new HashMap<>(change);
    body.put("Message", "because");
    return author.put("/v1/steppe/proposals" + inTeam, body);
  }

  /** Gives its path. */
  private String proposed(Secured author, Map<String, Object> change) {
    return "/v1/steppe/proposal/" + propose(author, change).json().at("/Proposal/ID").asString();
  }

  private int version() {
    return ROOT.get("/v1/job/web" + inTeam).json().path("Version").asInt();
  }

  private String audit() {
    return ROOT.get("/v1/steppe/audit" + inTeam)
        .json()
        .valueStream()
        .map(entry ->
            "%s %s %s"
                .formatted(
                    entry.path("Action").asString(),
                    entry.path("Actor").asString(),
                    entry.path("Detail").asString()))
        .collect(Collectors.joining("\n"));
  }
}
