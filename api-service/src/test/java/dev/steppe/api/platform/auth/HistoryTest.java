package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.ROOT;
import static dev.steppe.api.platform.auth.Secured.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.testing.TestNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** The audit trail and the event stream. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class HistoryTest {
  private final String team = Secured.newNamespace();
  private final String inTeam = "?namespace=" + team;
  private final TestNode node = Secured.node(team);
  private final Secured alice =
      Secured.holding(
          Secured.unique("alice"), "namespace '%s' { policy = 'write' }".formatted(team));

  private Secured.Reply trail(Secured caller, String query) {
    return caller.get("/v1/steppe/audit" + inTeam + query);
  }

  private static Stream<JsonNode> events(Secured caller, String query) {
    var response = Secured.open(caller.to("GET", "/v1/event/stream" + query, ""));
    assertThat(response.statusCode()).isEqualTo(200);
    return response
        .body()
        .flatMap(line -> Secured.JSON.readTree(line).path("Events").valueStream());
  }

  @Test
  void theTrailSaysWhoChangedWhatInTheSameCommitWithSecretsMasked() {
    alice.run(team).json();
    long index =
        alice
            .put("/v1/jobs", Secured.request(Secured.file(team, "count = 2", "hunter2")))
            .json()
            .path("JobModifyIndex")
            .asLong();
    alice
        .put(
            "/v1/deployment/pause/"
                + alice.get("/v1/job/web/deployment" + inTeam).json().path("ID").asString(),
            Map.of("Pause", true))
        .json();
    ROOT.delete("/v1/job/web" + inTeam + "&purge=true").json();

    Secured.Reply trail = trail(alice, "");
    assertThat(trail.each("Action"))
        .containsExactly("job.purge", "job.stop", "job.pause", "job.update", "job.create");
    assertThat(trail.each("Actor").getFirst()).isEqualTo("Bootstrap Token");
    JsonNode update = trail.json().get(3);
    assertThat(update.path("AccessorID").asString()).isEqualTo(alice.accessor());
    assertThat(update.path("Index").asLong()).isEqualTo(index);
    assertThat(update.path("Changes").toString())
        .contains("count\",\"Before\":\"1\",\"After\":\"2\"", "DB_PASSWORD")
        .doesNotContain("hunter2");

    Secured.Reply page = trail(alice, "&per_page=3");
    assertThat(
            trail(
                    alice,
                    "&next_token=" + page.headers().firstValue("X-Nomad-NextToken").orElseThrow())
                .each("Action"))
        .containsExactly("job.update", "job.create");
  }

  @Test
  void theSameJobFromAnyTokenChangesAndRecordsNothing() {
    alice.run(team).json();
    JsonNode before = alice.get("/v1/job/web" + inTeam).json();

    for (Secured caller : List.of(alice, Secured.with("write", team), ROOT)) {
      JsonNode plan =
          caller.put("/v1/job/web/plan", Secured.request(Secured.file(team, "", "one"))).json();
      assertThat(plan.path("Verdict").asString()).isEqualTo("no-change");
      assertThat(plan.at("/Annotations/DesiredTGUpdates/app/InPlaceUpdate").asInt()).isZero();
      assertThat(caller.run(team).json().path("NoChanges").asBoolean()).isTrue();
    }

    assertThat(alice.get("/v1/job/web" + inTeam).json().path("JobModifyIndex"))
        .isEqualTo(before.path("JobModifyIndex"));
    assertThat(alice.get("/v1/deployments" + inTeam).json()).hasSize(1);
    assertThat(trail(alice, "").each("Action")).containsExactly("job.create");
  }

  @Test
  void otherNoOpsAndRefusalsAreNotRecordedAndEachReaderSeesTheirOwn() {
    String eligibility = "/v1/node/" + node.id() + "/eligibility";
    for (int twice = 0; twice < 2; twice++) {
      ROOT.put(eligibility, Map.of("Eligibility", "ineligible")).json();
      ROOT.put("/v1/namespace", Map.of("Name", team)).json();
    }
    ROOT.put("/v1/var/db" + inTeam, Map.of("Items", Map.of("password", "hunter2"))).json();
    alice.run(team).json();
    alice
        .put("/v1/job/web/revert" + inTeam, Map.of("JobVersion", 0))
        .isRefused(409, "current version");

    assertThat(ROOT.get("/v1/steppe/audit?subject=" + node.id()).each("Action"))
        .containsExactly("node.set-eligibility", "node.join");
    assertThat(ROOT.get("/v1/steppe/audit?subject=" + team).each("Action"))
        .containsExactly("namespace.create");
    assertThat(trail(ROOT, "&kind=variable").text()).contains("password").doesNotContain("hunter2");
    assertThat(alice.get("/v1/steppe/audit").each("Action")).containsExactly("job.create");
  }

  @Test
  void aStreamShowsEachStateAndResumesFromAnIndex() {
    long registered;
    try (Stream<JsonNode> live = events(alice, "?namespace=*")) {
      String other = Secured.newNamespace();
      Secured.node(other);
      ROOT.run(other).json();
      registered = alice.run(team).json().path("JobModifyIndex").asLong();

      assertThat(live.limit(4).toList())
          .allSatisfy(event -> {
            assertThat(event.path("Index").asLong()).isEqualTo(registered);
            assertThat(
                    event
                        .at("/Payload/" + event.path("Topic").asString() + "/Namespace")
                        .asString())
                .isEqualTo(team);
          })
          .map(event -> event.path("Type").asString())
          .containsExactlyInAnyOrder(
              "JobRegistered", "EvaluationUpdated", "DeploymentStatusUpdate", "AllocationCreated");
    }
    node.obey();

    try (Stream<JsonNode> replay =
        events(alice, inTeam + "&topic=Allocation:web&index=" + registered)) {
      assertThat(
              replay.limit(2).map(event -> event.at("/Payload/Allocation/ClientStatus").asString()))
          .containsExactly("pending", "running");
    }
    ROOT.put("/v1/node/" + node.id() + "/eligibility", Map.of("Eligibility", "ineligible")).json();
    try (Stream<JsonNode> nodes = events(ROOT, "?index=1&topic=Node:" + node.id())) {
      assertThat(nodes.limit(2).map(event -> event.path("Type").asString()))
          .containsExactly("NodeRegistration", "NodeEligibility");
    }
    alice.get("/v1/event/stream?topic=Node").isRefused(403, "node:read");
    ROOT.get("/v1/event/stream?topic=ACLToken").isRefused(400, "\"ACLToken\" is not supported");
  }

  @Test
  void aStreamEndsWhenItsTokenIsDeleted() {
    try (Stream<JsonNode> live = events(alice, inTeam)) {
      ROOT.delete("/v1/acl/token/" + alice.accessor()).json();
      ROOT.run(team).json();

      assertThat(live.toList()).isEmpty();
    }
  }

  @Test
  void oldHistoryIsDeletedAndAStreamSaysFromWhereItIsComplete() {
    long old = alice.run(team).json().path("JobModifyIndex").asLong();
    JdbcClient jdbc = SERVER.bean(JdbcClient.class);
    jdbc.sql("UPDATE event_batch SET at = at - interval '61 minutes'").update();
    jdbc.sql("UPDATE audit_entry SET at = at - interval '366 days' WHERE namespace = ?")
        .param(team)
        .update();
    alice.delete("/v1/job/web" + inTeam).json();

    SERVER.beans(PeriodicTask.class).get("historyRetention").run();

    assertThat(trail(alice, "").each("Action")).containsExactly("job.stop");
    var response =
        Secured.open(alice.to("GET", "/v1/event/stream" + inTeam + "&topic=Job&index=" + old, ""));
    try (Stream<String> lines = response.body()) {
      assertThat(response.headers().firstValueAsLong("X-Steppe-Complete-From").orElseThrow())
          .isGreaterThan(old);
      assertThat(lines.filter(line -> !line.equals("{}")).findFirst().orElseThrow())
          .contains("JobDeregistered");
    }
  }

  @Test
  void aSecretInsideAValueReachesNoPlanEventOrAuditEntry() {
    String file =
        Secured.file(
                team,
                "service {\nname = \"%s\"\ntags = [\"url=https://a/?token=hunter2\"]\n}"
                    .formatted(team),
                "x")
            .replace("DB_PASSWORD = \"x\"", "JAVA_OPTS = \"-Xmx1g -Ddb.password=hunter2\"");
    long first =
        alice.put("/v1/jobs", Secured.request(file)).json().path("JobModifyIndex").asLong();
    var next = Secured.request(file.replace("hunter2", "hunter3"));

    String plan = alice.put("/v1/job/web/plan", next).json().toString();
    alice.put("/v1/jobs", next).json();

    try (Stream<JsonNode> events = events(alice, inTeam + "&topic=Job&index=" + first)) {
      assertThat(
              List.of(
                  plan,
                  events.findFirst().orElseThrow().toString(),
                  alice.get("/v1/steppe/audit" + inTeam).text()))
          .allSatisfy(shown ->
              assertThat(shown)
                  .contains("-Xmx1g -Ddb.password=(sensitive")
                  .doesNotContain("hunter"));
    }
  }

  @Test
  void aNomadServiceIsAnnouncedAsItComesAndGoes() {
    String service =
        "network {\nport \"http\" {}\n}\nservice {\nname = \"shop\"\nport = \"http\"\nprovider = \"nomad\"\n}";
    long registered =
        ROOT.put("/v1/jobs", Secured.request(Secured.file(team, service, "one")))
            .json()
            .path("Index")
            .asLong();
    assertThat(node.work())
        .as(() -> ROOT.get("/v1/job/web/evaluations" + inTeam).text())
        .hasSize(1);
    node.obey();
    assertThat(alice.get("/v1/service/shop" + inTeam).each("JobID")).containsExactly("web");
    ROOT.delete("/v1/job/web" + inTeam).json();
    assertThat(alice.get("/v1/service/shop" + inTeam).json()).isEmpty();

    try (Stream<JsonNode> events =
        events(alice, inTeam + "&topic=Service:shop&index=" + registered)) {
      assertThat(
              events
                  .limit(2)
                  .map(event ->
                      event.path("Type").asString()
                          + " "
                          + event.at("/Payload/Service/JobID").asString()))
          .containsExactly("ServiceRegistration web", "ServiceDeregistration web");
    }
  }
}
