package dev.steppe.e2e.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.cli.client.api.Api;
import dev.steppe.cli.client.api.ApiPath;
import dev.steppe.cli.client.api.Servers;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The first server reads each request and hangs up, as one that dies at that moment would. */
class FailoverTest {
  private final List<String> seenByDying = new CopyOnWriteArrayList<>();
  private final List<String> seenByHealthy = new CopyOnWriteArrayList<>();

  /** The Retry-After of each 429 that the second server has yet to send. */
  private final List<String> healthyRefusals = new CopyOnWriteArrayList<>();

  private final HttpServer dying = server(seenByDying, false);
  private final HttpServer healthy = server(seenByHealthy, true);

  @AfterEach
  void stop() {
    dying.stop(0);
    healthy.stop(0);
  }

  @Test
  void aReadMovesOnAndLaterRequestsStayWithTheServerThatAnswered() {
    Api api = api(dying.getAddress().getPort());

    api.get(ApiPath.of("jobs"), JsonNode.class);
    api.put(ApiPath.of("jobs"), Map.of());

    assertThat(seenByHealthy).containsExactly("GET", "PUT");
  }

  @Test
  void aWriteThatMayHaveBeenAppliedIsNotRepeated() {
    Api api = api(dying.getAddress().getPort());

    assertThatThrownBy(() -> api.put(ApiPath.of("jobs"), Map.of()))
        .hasMessageContaining("may have been applied");
    assertThatThrownBy(() -> api.delete(ApiPath.of("job/a")))
        .hasMessageContaining("may have been applied");

    assertThat(seenByDying).containsExactly("PUT", "DELETE");
    assertThat(seenByHealthy).isEmpty();
  }

  @Test
  void aWriteThatWasNeverSentMovesOn() {
    api(TestServices.freePort()).put(ApiPath.of("jobs"), Map.of());

    assertThat(seenByHealthy).containsExactly("PUT");
  }

  @Test
  void aWriteThatAnOverloadedServerRefusedMovesOn() {
    healthyRefusals.add("1");
    int port = healthy.getAddress().getPort();

    api(port).put(ApiPath.of("jobs"), Map.of());

    assertThat(seenByHealthy).containsExactly("PUT", "PUT");
  }

  @Test
  void whenAllAreOverloadedItComesBackAsToldUnlessThatIsTooLate() {
    Api api = api(TestServices.freePort());
    healthyRefusals.add("1");
    api.put(ApiPath.of("jobs"), Map.of());
    assertThat(seenByHealthy).containsExactly("PUT", "PUT");

    healthyRefusals.add("3600");
    assertThatThrownBy(() -> api.put(ApiPath.of("jobs"), Map.of())).hasMessageContaining("429");
    assertThat(seenByHealthy).hasSize(3);
  }

  private Api api(int firstPort) {
    String addresses =
        "http://127.0.0.1:%d, http://127.0.0.1:%d/"
            .formatted(firstPort, healthy.getAddress().getPort());
    return new Api(new Servers(addresses, "", _ -> ""), "", "", "");
  }

  private HttpServer server(List<String> seen, boolean answers) {
    try {
      var server =
          HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
      server.createContext(
          "/",
          exchange -> {
            try (exchange) {
              exchange.getRequestBody().readAllBytes();
              seen.add(exchange.getRequestMethod());
              if (answers && !healthyRefusals.isEmpty()) {
                exchange.getResponseHeaders().set("Retry-After", healthyRefusals.removeFirst());
                exchange.sendResponseHeaders(429, -1);
              } else if (answers) {
                exchange.sendResponseHeaders(200, 2);
                exchange.getResponseBody().write(new byte[] {'[', ']'});
              }
            }
          });
      server.start();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
