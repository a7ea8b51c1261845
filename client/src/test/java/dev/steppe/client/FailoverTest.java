package dev.steppe.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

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
    SteppeClient api = api(dying.getAddress().getPort());

    api.jobs().list().get();
    api.cluster().collectGarbage();

    assertThat(seenByHealthy).containsExactly("GET", "PUT");
  }

  @Test
  void aWriteThatMayHaveBeenAppliedIsNotRepeated() {
    SteppeClient api = api(dying.getAddress().getPort());

    assertThatThrownBy(() -> api.cluster().collectGarbage())
        .hasMessageContaining("may have been applied");
    assertThatThrownBy(() -> api.jobs().stop("a", false, false))
        .hasMessageContaining("may have been applied");

    assertThat(seenByDying).containsExactly("PUT", "DELETE");
    assertThat(seenByHealthy).isEmpty();
  }

  @Test
  void aWriteThatWasNeverSentMovesOn() {
    api(TestServices.freePort()).cluster().collectGarbage();

    assertThat(seenByHealthy).containsExactly("PUT");
  }

  @Test
  void aWriteThatAnOverloadedServerRefusedMovesOn() {
    healthyRefusals.add("1");
    int port = healthy.getAddress().getPort();

    api(port).cluster().collectGarbage();

    assertThat(seenByHealthy).containsExactly("PUT", "PUT");
  }

  @Test
  void whenAllAreOverloadedItComesBackAsToldUnlessThatIsTooLate() {
    SteppeClient api = api(TestServices.freePort());
    healthyRefusals.add("1");
    api.cluster().collectGarbage();
    assertThat(seenByHealthy).containsExactly("PUT", "PUT");

    healthyRefusals.add("3600");
    assertThatThrownBy(() -> api.cluster().collectGarbage()).hasMessageContaining("429");
    assertThat(seenByHealthy).hasSize(3);
  }

  private SteppeClient api(int firstPort) {
    String addresses =
        "http://127.0.0.1:%d, http://127.0.0.1:%d/"
            .formatted(firstPort, healthy.getAddress().getPort());
    return new SteppeClient(Servers.at(addresses), "", "", "");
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
