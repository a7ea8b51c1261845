package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.NOBODY;
import static dev.steppe.api.platform.auth.Secured.ROOT;
import static dev.steppe.api.platform.auth.Secured.SERVER;
import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.node.Nodes;
import dev.steppe.api.testing.TestNode;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.wire.protocol.NodeRegistration;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Tokens, policies, namespaces and joining, as operators and teams meet them. */
class AccessTest {
  private static final String SERVICE =
      "network {\nport \"http\" {}\n}\nservice {\nname = \"shop\"\nport = \"http\"\nprovider = \"nomad\"\n}";

  private final String team = Secured.newNamespace();
  private final String inTeam = "?namespace=" + team;

  @Test
  void bootstrapWorksOnceAndSecretsAreNeitherStoredNorShownAgain() {
    NOBODY
        .put("/v1/acl/bootstrap", Map.of())
        .isRefused(400, "ACL bootstrap already done (reset index: ");

    assertThat(ROOT.get("/v1/acl/tokens").each("SecretID")).containsOnly("");
    assertThat(
            ROOT.get("/v1/acl/token/" + ROOT.accessor()).text()
                + ROOT.get("/v1/steppe/audit?kind=token").text())
        .doesNotContain(ROOT.secret());
    assertThat(
            SERVER
                .bean(JdbcClient.class)
                .sql("SELECT t::text FROM acl_token t")
                .query(String.class)
                .list())
        .isNotEmpty()
        .noneMatch(row -> row.contains(ROOT.secret()));
  }

  @Test
  void aTokenComesInEitherHeaderAndStopsWorkingWhenItOrItsPolicyGoes() {
    Secured reader = Secured.holding(team, "namespace '%s' { policy = 'read' }".formatted(team));
    Secured.send(
            NOBODY
                .to("GET", "/v1/jobs" + inTeam, "")
                .header("Authorization", "Bearer " + reader.secret()))
        .json();
    assertThat(reader.get("/v1/acl/policies").each("Name")).containsExactly(team);

    ROOT.delete("/v1/acl/policy/" + team).json();
    reader.get("/v1/jobs" + inTeam).isRefused(403, "Permission denied", "list-jobs");
    ROOT.delete("/v1/acl/token/" + reader.accessor()).json();
    reader.get("/v1/acl/token/self").isRefused(403, "the token is not known");
  }

  @Test
  void anOperationIsPlannedOnlyForThoseWhoMayCarryItOut() {
    ROOT.run(team).json();
    Secured scaler =
        Secured.holding(
            team, "namespace '%s' { capabilities = ['scale-job', 'read-job'] }".formatted(team));
    String plan = "/v1/steppe/job/web/plan" + inTeam;

    scaler.put(plan, Map.of("Stop", Map.of())).isRefused(403, "submit-job");
    scaler
        .put(plan, Map.of("Scale", Map.of("Group", "absent", "Count", 2)))
        .isRefused(400, "does not exist in job");
  }

  @Test
  void aTokenThatOnlyPlansSeesNoSecretAndItsDigestIsNoLeaveToRun() {
    ROOT.put(
            "/v1/jobs",
            Secured.request(Secured.file(team, "meta { api_token = \"hunter1\" }", "hunter2")))
        .json();
    Secured planner =
        Secured.holding(team, "namespace '%s' { capabilities = ['plan-job'] }".formatted(team));
    String volume = "volume \"data\" {\ntype = \"host\"\nsource = \"data\"\n}";
    Map<String, Object> request = Secured.request(Secured.file(team, volume, "other"));

    JsonNode plan = planner.put("/v1/job/web/plan", request).json();
    JsonNode stop =
        planner.put("/v1/steppe/job/web/plan" + inTeam, Map.of("Stop", Map.of())).json();

    assertThat(List.of(plan, stop))
        .allSatisfy(
            each -> assertThat(each.toString()).contains("DB_PASSWORD").doesNotContain("hunter"));
    assertThat(planner.get("/v1/jobs" + inTeam).each("ID")).containsExactly("web");
    planner.get("/v1/jobs" + inTeam + "&meta=true").isRefused(403, "list-jobs");
    planner.get("/v1/jobs?namespace=*&filter=Meta.a==b").isRefused(403, "list-jobs");
    var run = Map.of("Job", request.get("Job"), "PlanDigest", plan.path("PlanDigest"));
    planner.put("/v1/jobs", run).isRefused(403, "submit-job");
    planner.put("/v1/job/web/plan", run).json();
    ROOT.run(team).json();
    planner.put("/v1/job/web/plan", run).isRefused(409, "The job changed after it was planned");

    Map<String, Object> foreign = Secured.request(Secured.file(Secured.newNamespace(), "", "x"));
    planner.put("/v1/job/web/plan", foreign).isRefused(403, "submit-job");
  }

  @Test
  void aTokenExpires() {
    assertThat(
            Secured.issued(Map.of("Type", "management", "ExpirationTTL", 3_600_000_000_000L))
                .get("/v1/acl/token/self")
                .json()
                .path("ExpirationTTL")
                .asString())
        .startsWith("1h");
    Secured brief = Secured.issued(Map.of("Type", "management", "ExpirationTTL", "200ms"));

    eventually().untilAsserted(() -> brief.get("/v1/jobs").isRefused(403, "the token has expired"));
  }

  @Test
  void theAnonymousPolicyIsForRequestsWithNoTokenOnly() {
    Secured.holding("anonymous", "namespace '%s' { policy = 'read' }".formatted(team));
    try {
      assertThat(NOBODY.get("/v1/namespaces").each("Name")).containsExactly(team);
      NOBODY.run(team).isRefused(403, "submit-job");
      new Secured("mistyped").get("/v1/jobs" + inTeam).isRefused(403, "Permission denied");
    } finally {
      ROOT.delete("/v1/acl/policy/anonymous").json();
    }
  }

  @Test
  void whatIsInvalidOrNotBuiltIsRefusedByName() {
    ROOT.put("/v1/acl/policy/p", Map.of("Rules", "node { policy = \"all\" }"))
        .isRefused(400, "policy.hcl:1", "\"all\"");
    ROOT.put("/v1/acl/policy/p", Map.of("Rules", "x", "JobACL", Map.of("JobID", "web")))
        .isRefused(400, "JobACL");
    ROOT.put("/v1/acl/policy/self", Map.of("Rules", "")).isRefused(400, "cannot be named");
    ROOT.put("/v1/acl/token", Map.of("Type", "client")).isRefused(400, "policies");
    ROOT.put("/v1/acl/token", Map.of("Type", "client", "Roles", List.of(Map.of("Name", "r"))))
        .isRefused(400, "no role");
    ROOT.put("/v1/acl/token", Map.of("Type", "management", "ExpirationTTL", "-1h"))
        .isRefused(400, "future");
    ROOT.put("/v1/namespace", Map.of("Name", "a/b")).isRefused(400, "Invalid namespace name");
    ROOT.put("/v1/namespace", Map.of("Name", "a", "Quota", "small")).isRefused(400, "Quota");
    ROOT.get("/v1/acl/identity/client-introduction-token").isRefused(501, "introduction");
  }

  @Test
  void listsShowOnlyWhatTheCallerMayRead() {
    String other = Secured.newNamespace();
    List<TestNode> nodes = List.of(Secured.node(team), Secured.node(other));
    for (String namespace : List.of(team, other)) {
      ROOT.put("/v1/jobs", Secured.request(Secured.file(namespace, SERVICE, "one"))).json();
      ROOT.put("/v1/var/app/db?namespace=" + namespace, Map.of("Items", Map.of("a", "b"))).json();
    }
    nodes.forEach(TestNode::obey);
    Secured reader =
        Secured.holding(
            team,
            "namespace '%s' {\npolicy = 'read'\nvariables {\npath 'app/*' { capabilities = ['list'] }\n}\n}\nnode { policy = 'read' }"
                .formatted(team));

    for (String list :
        List.of("jobs", "allocations", "evaluations", "deployments", "services", "vars")) {
      assertThat(ROOT.get("/v1/" + list + "?namespace=*").each("Namespace"))
          .as(list)
          .contains(team, other);
      assertThat(reader.get("/v1/" + list + "?namespace=*").each("Namespace"))
          .as(list)
          .containsOnly(team);
    }
    assertThat(reader.get("/v1/steppe/services?namespace=*").each("Instances"))
        .containsExactly("1");
    assertThat(reader.get("/v1/node/" + nodes.getLast().id() + "/allocations").json()).isEmpty();
    JsonNode matches =
        reader.put("/v1/search?namespace=*", Map.of("Context", "all")).json().path("Matches");
    assertThat(List.of("jobs", "allocs", "deployment", "namespaces"))
        .allSatisfy(kind -> assertThat(matches.path(kind)).hasSize(1));
    String theirs = ROOT.get("/v1/allocations?namespace=" + other).each("ID").getFirst();
    reader.get("/v1/allocation/" + theirs + inTeam).isRefused(403, "read-job");
    reader.get("/v1/job/web?namespace=*").isRefused(403, "\"default\"");
  }

  @Test
  void aJobIsCheckedInTheNamespaceWhereItWouldRun() {
    String other = Secured.newNamespace();
    Secured writer = Secured.with("write", team);

    writer.run(other).isRefused(403, "submit-job", other);
    writer
        .put("/v1/job/web/plan?namespace=*", Secured.request(Secured.file(other, "", "one")))
        .isRefused(403, other);
    writer.put("/v1/jobs" + inTeam, Secured.request(Secured.file(other, "", "one"))).json();

    assertThat(ROOT.get("/v1/jobs" + inTeam).each("ID")).containsExactly("web");
    assertThat(ROOT.get("/v1/jobs?namespace=" + other).json()).isEmpty();
  }

  @Test
  void aPlanRevealsNoJobToThoseWhoMayNotReadIt() {
    String port = "network {\nport \"http\" { static = 8080 }\n}";
    String other = Secured.newNamespace();
    Secured.node(team);
    Map<String, Object> job = Secured.request(Secured.file(team, port, "one"));
    Secured blind =
        Secured.holding(team, "namespace '%s' { capabilities = ['submit-job'] }".formatted(team));
    blind.put("/v1/jobs", job).json();

    blind.put("/v1/job/web/plan", job).isRefused(403, "read-job");
    blind
        .put("/v1/steppe/job/web/plan" + inTeam, Map.of("Stop", Map.of()))
        .isRefused(403, "read-job");
    assertThat(Secured.with("write", other).put("/v1/job/web/plan?namespace=" + other, job).text())
        .contains("held by a job in another namespace")
        .doesNotContain("held by web");
  }

  @Test
  void execNeedsItsOwnCapabilityAndInARawExecTaskAnother() {
    Secured.node(team);
    ROOT.run(team).json();
    String exec =
        "/v1/client/allocation/%s/exec?task=main&command=%%5B%%22true%%22%%5D"
            .formatted(ROOT.get("/v1/allocations" + inTeam).each("ID").getFirst());
    Function<String, Secured.Reply> with =
        capabilities ->
            Secured.holding(
                    Secured.unique("exec"),
                    "namespace '%s' { capabilities = [%s] }".formatted(team, capabilities))
                .get(exec);

    with.apply("'submit-job', 'read-fs', 'alloc-lifecycle', 'alloc-node-exec'")
        .isRefused(403, "alloc-exec");
    with.apply("'alloc-exec'").isRefused(403, "alloc-node-exec");
    with.apply("'alloc-exec', 'alloc-node-exec'").isRefused(400, "needs a WebSocket");
  }

  @Test
  void aHostVolumeNeedsItsOwnRule() {
    String volume = "volume \"v\" {\nsource = \"certs\"\nread_only = %s\n}";
    Secured writer =
        Secured.holding(
            team,
            "namespace '%s' { policy = 'write' }\nhost_volume 'cert*' { policy = 'read' }"
                .formatted(team));

    writer
        .put("/v1/jobs", Secured.request(Secured.file(team, volume.formatted(true), "one")))
        .json();
    writer
        .put("/v1/jobs", Secured.request(Secured.file(team, volume.formatted(false), "one")))
        .isRefused(403, "mount-readwrite on host volume \"certs\"");
  }

  @Test
  void aConflictShowsNoItemsToAWriterWhoMayNotRead() {
    Secured writer =
        Secured.holding(
            team,
            "namespace '%s' {\nvariables {\npath 'drop' { capabilities = ['write'] }\n}\n}"
                .formatted(team));
    ROOT.put("/v1/var/drop" + inTeam, Map.of("Items", Map.of("key", "hunter2"))).json();

    Secured.Reply conflict =
        writer.put("/v1/var/drop" + inTeam + "&cas=0", Map.of("Items", Map.of("key", "x")));

    conflict.isRefused(409, "ModifyIndex");
    assertThat(conflict.text()).doesNotContain("hunter2");
  }

  @Test
  void aNamespaceGoesOnlyWhenEmptyAndThenTakesNothing() {
    String path = "/v1/namespace/" + team;
    ROOT.run(team).json();
    ROOT.put("/v1/var/a" + inTeam, Map.of("Items", Map.of("a", "b"))).json();

    ROOT.delete(path).isRefused(409, "non-terminal jobs", "web");
    ROOT.delete("/v1/job/web" + inTeam).json();
    ROOT.delete(path).isRefused(409, "variables");
    ROOT.delete("/v1/var/a" + inTeam);
    ROOT.delete(path).json();

    ROOT.run(team).isRefused(400, "does not exist");
    ROOT.put("/v1/job/web/revert" + inTeam, Map.of("JobVersion", 0))
        .isRefused(400, "does not exist");
    ROOT.put("/v1/var/a" + inTeam, Map.of("Items", Map.of("a", "b")))
        .isRefused(400, "does not exist");
    ROOT.delete("/v1/namespace/default").isRefused(400, "default");
  }

  @Test
  void aNodeNeedsAJoinTokenOnceAndThenOnlyItsOwnSecret() {
    NodeProfile profile = SERVER.bean(Nodes.class).get(Secured.node(team).id()).node().profile();
    String path = "/v1/steppe/agent/" + UUID.randomUUID() + "/register";
    BiFunction<String, String, Secured.Reply> register =
        (secret, joinToken) ->
            Secured.send(
                NOBODY
                    .to(
                        "POST",
                        path,
                        new String(
                            Protocol.encode(
                                new NodeRegistration(
                                    profile, Secured.LISTENER, "t", null, null, joinToken)),
                            StandardCharsets.UTF_8))
                    .header(Protocol.SECRET_HEADER, secret));
    String secret = UUID.randomUUID().toString();
    Secured join = Secured.issued(Map.of("Type", "node"));

    register.apply(secret, "").isRefused(403, "join token");
    register.apply(secret, ROOT.secret()).isRefused(403, "join token");
    register.apply(secret, join.secret()).json();

    register.apply(secret, "").json();
    register
        .apply(UUID.randomUUID().toString(), join.secret())
        .isRefused(403, "secret does not match");
  }

  @Test
  void aServerMayHaveARealNameButServesNoOtherSitesPages() throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), SERVER.address().getPort())) {
      socket
          .getOutputStream()
          .write(
              "GET /v1/regions HTTP/1.0\r\nHost: steppe.example.com\r\n\r\n"
                  .getBytes(StandardCharsets.UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
          .startsWith("HTTP/1.1 200");
    }
    Secured.send(NOBODY.to("PUT", "/v1/acl/bootstrap", "").header("Origin", "http://example.com"))
        .isRefused(403, "Origin");
  }

  @Test
  void aServerIsClosedByDefaultAndIfOpenListensOnLoopbackOnly() {
    assertThat(new Binder().bindOrCreate("steppe.acl", AccessSettings.class).enabled()).isTrue();
    assertThatThrownBy(() ->
            new SecurityConfiguration(
                new AccessSettings(false, "", null, List.of()), InetAddress.ofLiteral("0.0.0.0")))
        .hasMessageContaining("Access control is off");
  }

  @Test
  void aBootstrapThatWasPassedOnNeedsProof() {
    for (String header :
        List.of("Forwarded", "X-Forwarded-For", "x-forwarded-host", "X-Real-IP", "Via")) {
      Secured.send(NOBODY.to("PUT", "/v1/acl/bootstrap", "").header(header, "127.0.0.1"))
          .isRefused(403, "own machine", "-bootstrap-token-file");
    }
  }
}
