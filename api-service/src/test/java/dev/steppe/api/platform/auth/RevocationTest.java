package dev.steppe.api.platform.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.cluster.JobKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is open when a token ends, ends with it. */
@Tag("slow")
class RevocationTest {
  private final String team = Secured.newNamespace();
  private final String policy = Secured.unique("ops");
  private final Secured holder =
      Secured.holding(
          policy,
          "namespace '%s' {\npolicy = 'write'\ncapabilities = ['alloc-node-exec']\n}"
              .formatted(team));

  private void revoke() {
    Secured.ROOT.delete("/v1/acl/token/" + holder.accessor()).json();
  }

  private CompletableFuture<Secured.Reply> waitForJobs() {
    var answer =
        CompletableFuture.supplyAsync(
            () -> holder.get("/v1/job/web/allocations?index=999999999&wait=5m&namespace=" + team),
            task -> Thread.ofVirtual().start(task));
    TestServer.eventually()
        .until(() ->
            Secured.SERVER
                .bean(Topics.class)
                .awaited()
                .contains(Topic.job(new JobKey(team, "web")).name()));
    return answer;
  }

  @Test
  void aBlockingQuery() {
    var answer = waitForJobs();

    revoke();

    answer.join().isRefused(403, "the token is not known");
  }

  @Test
  void aBlockingQueryWhoseTokenLosesTheRuleForIt() {
    var answer = waitForJobs();

    Secured.ROOT
        .put(
            "/v1/acl/policy/" + policy,
            Map.of("Rules", "namespace \"%s\" { policy = \"deny\" }".formatted(team)))
        .json();

    answer.join().isRefused(403, "read-job");
  }

  @Test
  void aFollowedLogThatIsSilent() throws IOException {
    try (ServerSocket node = listener()) {
      var log =
          CompletableFuture.supplyAsync(
              () ->
                  Secured.open(
                          holder.to(
                              "GET",
                              "/v1/client/fs/logs/%s?task=main&follow=true&plain=true"
                                  .formatted(allocationOn(node)),
                              ""))
                      .body()
                      .toList(),
              task -> Thread.ofVirtual().start(task));
      try (Socket fromServer = answer(node)) {

        revoke();

        assertThat(fromServer.getInputStream().readAllBytes())
            .as("once the server has hung up")
            .asString(UTF_8)
            .startsWith("GET");
        assertThat(log.join()).isEmpty();
      }
    }
  }

  @Test
  void anExecSession() throws IOException {
    try (ServerSocket node = listener();
        var http = HttpClient.newHttpClient()) {
      var reason = new CompletableFuture<String>();
      var address =
          URI.create(
              "ws://%s/v1/client/allocation/%s/exec?task=main&command=%%5B%%22sh%%22%%5D"
                  .formatted(Secured.SERVER.address().getAuthority(), allocationOn(node)));
      var _ =
          http.newWebSocketBuilder()
              .header("X-Nomad-Token", holder.secret())
              .buildAsync(
                  address,
                  new WebSocket.Listener() {
                    @Override
                    public CompletionStage<?> onClose(WebSocket socket, int status, String why) {
                      reason.complete(why);
                      return null;
                    }
                  });
      try (Socket fromServer = answer(node)) {

        revoke();

        // A node sends a frame each second.
        TestServer.eventually()
            .ignoreExceptions()
            .until(() -> {
              if (!reason.isDone()) {
                fromServer.getOutputStream().write("3\r\n{}\n\r\n".getBytes(UTF_8));
              }
              return reason.isDone();
            });
        assertThat(reason.join()).startsWith("Permission denied");
      }
    }
  }

  private static ServerSocket listener() throws IOException {
    var node = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
    node.setSoTimeout(90_000);
    return node;
  }

  private static Socket answer(ServerSocket node) throws IOException {
    Socket fromServer = node.accept();
    fromServer.setSoTimeout(90_000);
    fromServer
        .getOutputStream()
        .write("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n".getBytes(UTF_8));
    return fromServer;
  }

  private UUID allocationOn(ServerSocket listener) {
    TestNode node =
        TestNode.join(
            Secured.SERVER,
            team,
            1000,
            "http://127.0.0.1:" + listener.getLocalPort(),
            UUID.randomUUID().toString(),
            Secured.JOIN_TOKEN);
    Secured.ROOT.run(team).json();
    return node.work().getFirst().allocation().id();
  }
}
