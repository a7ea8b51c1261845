package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.JOIN_TOKEN;
import static dev.steppe.api.platform.auth.Secured.ROOT;
import static dev.steppe.api.platform.auth.Secured.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.testing.TestNode;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.job.Copy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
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
      register(profile, "http://127.0.0.1:" + listener.getAddress().getPort(), "");

      Secured.Reply answer = ROOT.get("/v1/client/stats?node_id=" + node.id());

      assertThat(answer.status()).isEqualTo(200);
      assertThat(answer.headers().firstValue("Content-Type").orElseThrow()).startsWith(served);
    } finally {
      listener.stop(0);
    }
  }

  private void register(NodeProfile claim, String listener, String joinToken) {
    SERVER
        .bean(NodeSessions.class)
        .register(
            new NodeSessions.Credentials(node.id(), node.credentials().secret(), 0),
            claim,
            new NodeSessions.Listener(listener, "token", null),
            joinToken);
  }
}
