package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.JOIN_TOKEN;
import static dev.steppe.api.platform.auth.Secured.ROOT;
import static dev.steppe.api.platform.auth.Secured.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.api.variable.Variables;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.TemplateLookup;
import dev.steppe.wire.protocol.Work;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a node can bring about with nothing but its own secret. */
class NodeReachTest {
  private final TestNode node = Secured.node(Secured.unique("dc"));
  private final NodeProfile profile = SERVER.bean(Nodes.class).get(node.id()).node().profile();

  @Test
  void claimingAnotherPlaceInTheClusterTakesAJoinTokenAndIsAudited() {
    NodeProfile moved = Copy.with(profile, NodeProfile::pool, "payments");
    for (NodeProfile claim :
        List.of(
            moved,
            Copy.with(profile, NodeProfile::datacenter, "other"),
            Copy.with(profile, NodeProfile::nodeClass, "trusted"),
            Copy.with(profile, NodeProfile::consulAddress, "http://127.0.0.1:2"))) {
      assertThatThrownBy(() -> register(claim, Secured.LISTENER, ""))
          .hasMessageContainingAll("a node that changes its", "needs a valid join token");
    }

    register(moved, Secured.LISTENER, JOIN_TOKEN);
    register(Copy.with(moved, NodeProfile::name, "renamed"), Secured.LISTENER, "");

    Secured.Reply trail = ROOT.get("/v1/steppe/audit?subject=" + node.id());
    assertThat(trail.each("Action")).containsExactly("node.join", "node.join");
    assertThat(trail.text()).contains("payments");
  }

  @Test
  void aJoinTokenOpensOnlyItsPools() {
    Secured plain = Secured.issued(Map.of("Type", "node"));
    Secured forGpus = Secured.issued(Map.of("Type", "node", "NodePools", List.of("gpu")));
    NodeProfile gpu = Copy.with(profile, NodeProfile::pool, "gpu");

    assertThatThrownBy(() -> register(gpu, Secured.LISTENER, plain.secret()))
        .hasMessageContainingAll("not for pool \"gpu\"", "-node-pool");
    assertThatThrownBy(() -> register(gpu, Secured.LISTENER, JOIN_TOKEN))
        .hasMessageContaining("-join-token-pool");
    register(gpu, Secured.LISTENER, forGpus.secret());
    assertThatThrownBy(() -> register(profile, Secured.LISTENER, forGpus.secret()))
        .hasMessageContaining("not for pool \"default\"");
    register(
        profile,
        Secured.LISTENER,
        Secured.issued(Map.of("Type", "node", "NodePools", List.of("all"))).secret());
  }

  @Test
  void aTokensPoolsSurviveAChangeThatLeavesThemOut() {
    String accessor =
        ROOT.put("/v1/acl/token", Map.of("Type", "node", "NodePools", List.of("gpu")))
            .json()
            .path("AccessorID")
            .asString();

    assertThat(
            ROOT.put("/v1/acl/token/" + accessor, Map.of("Type", "node", "Name", "racks"))
                .json()
                .path("NodePools"))
        .hasToString("[\"gpu\"]");
    ROOT.put("/v1/acl/token", Map.of("Type", "management", "NodePools", List.of("gpu")))
        .isRefused(400, "Only a node token");
  }

  @Test
  void aPurgedNodeLosesItsWorkAndItsSecretAndNeedsAJoinTokenToComeBack() {
    String team = Secured.newNamespace();
    TestNode lost = Secured.node(team);
    NodeProfile own = SERVER.bean(Nodes.class).get(lost.id()).node().profile();
    ROOT.put(
            "/v1/jobs",
            Secured.request(Secured.file(team, "disconnect { lost_after = \"1h\" }", "one")))
        .json();
    lost.obey();
    TestNode spare = Secured.node(team);
    var poll =
        CompletableFuture.supplyAsync(
            () ->
                asNode(
                    lost,
                    Protocol.WORK,
                    new Work.Request(
                        SERVER.bean(Topics.class).index(Topic.work(lost.id())),
                        Set.of(),
                        Set.of(),
                        Set.of())),
            Thread::startVirtualThread);

    Topic variable = Variables.topic(team, "nomad/jobs/web");
    var lookup =
        new TemplateLookup(
            lost.work().getFirst().allocation().id(),
            "main",
            TemplateLookup.Kind.VARIABLE,
            "nomad/jobs/web",
            "",
            1);
    var watch =
        CompletableFuture.supplyAsync(
            () -> asNode(lost, Protocol.LOOKUP, lookup), Thread::startVirtualThread);
    TestServer.eventually()
        .until(() ->
            SERVER
                .bean(Topics.class)
                .awaited()
                .containsAll(List.of(variable.name(), Topic.work(lost.id()).name())));

    assertThat(
            ROOT.put("/v1/node/" + lost.id() + "/purge", Map.of())
                .json()
                .path("NodeModifyIndex")
                .asLong())
        .isPositive();

    poll.join().isRefused(404, "not found");
    watch.join().isRefused(404, "not found");
    asNode(lost, Protocol.HEARTBEAT, Map.of()).isRefused(404, "not found");
    ROOT.get("/v1/node/" + lost.id()).isRefused(404, "not found");
    ROOT.get("/v1/client/stats?node_id=" + lost.id()).isRefused(404, "not found");
    assertThat(ROOT.get("/v1/nodes").each("ID")).doesNotContain(lost.id().toString());
    TestServer.eventually().until(() -> spare.work().size() == 1);
    assertThat(ROOT.get("/v1/allocations?namespace=" + team).each("ClientStatus"))
        .containsExactlyInAnyOrder("lost", "pending");

    assertThatThrownBy(() -> register(lost, own, Secured.LISTENER, ""))
        .hasMessageContaining("needs a valid join token");
    register(lost, own, Secured.LISTENER, JOIN_TOKEN);
    assertThat(ROOT.get("/v1/node/" + lost.id()).json().path("Status").asString())
        .isEqualTo("ready");
    assertThat(ROOT.get("/v1/steppe/audit?subject=" + lost.id()).each("Action"))
        .containsExactly("node.join", "node.purge", "node.join");
  }

  private static Secured.Reply asNode(TestNode node, String route, Object body) {
    return Secured.send(
        Secured.NOBODY
            .to(
                "POST",
                Protocol.path(node.id(), route),
                new String(Protocol.encode(body), StandardCharsets.UTF_8))
            .header(Protocol.SECRET_HEADER, node.credentials().secret())
            .header(Protocol.GENERATION_HEADER, String.valueOf(node.credentials().generation())));
  }

  @ParameterizedTest
  @CsvSource({
    "text/html, application/octet-stream",
    "text/javascript, application/octet-stream",
    "image/svg+xml, application/octet-stream",
    "application/json, application/json",
    "text/plain; charset=utf-8, text/plain"
  })
  void aNodesAnswerIsNeverAPageOrAScriptOfTheServer(String claimed, String served)
      throws IOException {
    var listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    listener.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().set("Content-Type", claimed);
          exchange.sendResponseHeaders(200, 0);
          exchange.close();
        });
    listener.start();
    try {
      register(
          Copy.with(profile, NodeProfile::attributes, NodeFeatures.announced()),
          "http://127.0.0.1:" + listener.getAddress().getPort(),
          "");

      Secured.Reply answer = ROOT.get("/v1/agent/monitor?node_id=" + node.id());

      assertThat(answer.status()).isEqualTo(200);
      assertThat(answer.headers().firstValue("Content-Type").orElseThrow()).startsWith(served);
    } finally {
      listener.stop(0);
    }
  }

  private void register(NodeProfile claim, String listener, String joinToken) {
    register(node, claim, listener, joinToken);
  }

  private static void register(
      TestNode node, NodeProfile claim, String listener, String joinToken) {
    SERVER
        .bean(NodeSessions.class)
        .register(
            new NodeSessions.Credentials(node.id(), node.credentials().secret(), 0),
            claim,
            new NodeSessions.Listener(listener, "token", null),
            joinToken);
  }
}
