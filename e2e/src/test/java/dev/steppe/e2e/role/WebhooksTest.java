package dev.steppe.e2e.role;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.steppe.api.variable.KeyFile;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A receiver that is away while a server is killed. {@code -Dwebhooks.outage=60} keeps it away for
 * that many seconds at least.
 */
@SecondLane
class WebhooksTest {
  private record Received(String id, String signed, String signature, JsonNode body) {}

  private final List<Received> received = new CopyOnWriteArrayList<>();
  private final RolesApart cluster = RolesApart.using(RolesApart.sharedConsul().address());
  private volatile boolean down = true;

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void nothingIsLostAndAllArrivesInOrderAndSigned() throws Exception {
    HttpServer receiver = TestServices.serve(this::receive);
    String origin = "http://127.0.0.1:" + receiver.getAddress().getPort();
    cluster
        .withVariable(
            "STEPPE_VARIABLES_KEYFILE",
            KeyFile.createIfAbsent(TestServices.newFolder().resolve("key")).toString())
        .withVariable("STEPPE_WEBHOOKS_ALLOWEDHOSTS", "hooks.example.com," + origin)
        .withVariable("STEPPE_WEBHOOKS_DASHBOARDURL", "https://steppe.example.com/");
    Program server = cluster.startServer();
    cluster.startAgent("node");
    for (String elsewhere :
        List.of(
            "http://127.0.0.1:" + cluster.address().getPort(),
            "http://hooks.example.com",
            "https://hooks.example.com.example.org")) {
      assertThat(steppe("webhook", "apply", "chat", elsewhere + "/x").exits(1))
          .contains("steppe.webhooks.allowed-hosts");
    }
    String secret =
        steppe("webhook", "apply", "chat", origin + "/T0KEN")
            .succeeds()
            .strip()
            .replaceAll("(?s).*whsec_", "");
    assertThat(steppe("webhook", "apply", "chat", origin + "/T0KEN").succeeds())
        .doesNotContain("whsec_");
    long began = System.nanoTime();

    raiseOneOfEachKind();
    eventually()
        .untilAsserted(() ->
            assertThat(steppe("webhook", "list").succeeds())
                .containsPattern(" 4 +0 +It does not answer"));
    server.kill();
    Program next = cluster.startServer();
    eventually()
        .until(() ->
            Duration.ofNanos(System.nanoTime() - began).toSeconds()
                >= Long.getLong("webhooks.outage", 0));
    down = false;

    eventually()
        .untilAsserted(
            () -> assertThat(steppe("webhook", "list").succeeds()).containsPattern(" 0 +0\\s*$"));
    assertThat(received.stream().map(each -> each.body().path("event").asString()).distinct())
        .containsExactly(
            "proposal", "canary-awaits-promotion", "deployment-failed", "drain-stalled");
    assertThat(received.stream().map(Received::id).distinct()).hasSize(4);
    assertThat(received.getFirst().body().path("text").asString())
        .contains(
            "[default]",
            "job \"web\": &lt;!channel&gt; @ here",
            "https://steppe.example.com/ui/proposals/");
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(Base64.getDecoder().decode(secret), "HmacSHA256"));
    for (Received each : received) {
      assertThat(each.signature())
          .isEqualTo(
              "v1,"
                  + Base64.getEncoder()
                      .encodeToString(mac.doFinal(each.signed().getBytes(StandardCharsets.UTF_8))));
    }
    assertThat(
            server.out()
                + server.err()
                + next.out()
                + next.err()
                + cluster.get("/v1/steppe/audit")
                + cluster.get("/v1/steppe/webhooks"))
        .doesNotContain("T0KEN", secret);
  }

  private void raiseOneOfEachKind() {
    steppe("job", "run", cluster.jobFile(InProcessCli.sleeper("web", "1", ""))).succeeds();
    String canary = cluster.jobFile(InProcessCli.sleeper("web", "2", "update { canary = 1 }"));
    steppe("job", "propose", "-m", "<!channel> @here", canary).succeeds();
    steppe("job", "run", "-detach", canary).succeeds();
    eventually().until(() -> cluster.api().webhooks().list().get().getFirst().waiting() == 2);
    steppe("deployment", "fail", "-detach", cluster.api().jobs().latestDeployment("web").get().id())
        .succeeds();
    steppe("node", "drain", "-enable", "-yes", "-detach", "node").succeeds();
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
      if (!down) {
        var headers = exchange.getRequestHeaders();
        String id = headers.getFirst("webhook-id");
        received.add(
            new Received(
                id,
                id + "." + headers.getFirst("webhook-timestamp") + "." + body,
                headers.getFirst("webhook-signature"),
                JsonMapper.shared().readTree(body)));
        exchange.sendResponseHeaders(204, -1);
      }
    }
  }

  private Program.Result steppe(String... arguments) {
    return InProcessCli.steppe(cluster, arguments);
  }
}
