package dev.steppe.api.platform.overload;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.namespace.Namespace;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.protocol.Protocol;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Requests that wait, on a real server, as their clients see them on the wire. */
@Tag("slow")
class ParkingTest {
  private static final int WAITING = 30;
  private static final String FOR_EVER = "/v1/namespaces?index=999999999";
  private static final TestServer server =
      TestServer.start(TestServices.newDatabase(), Map.of("steppe.http.max-waiting", WAITING));

  private final List<RawClient> clients = new ArrayList<>();
  private final String name = "ns-" + UUID.randomUUID();

  @AfterEach
  void hangUp() throws IOException {
    for (RawClient client : clients) {
      client.close();
    }
    awaitParked(server, 0);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void queriesAreAnsweredOnceEachAndTheirConnectionsServeOn() throws IOException {
    String query =
        "/v1/namespaces?prefix=%s&index=%d"
            .formatted(name, server.bean(Commits.class).run(_ -> {}));
    // Longer than the socket's buffer, into which the head is put back.
    String header = "X-Padding: " + "x".repeat(6000) + "\r\n";
    for (int n = 0; n < WAITING; n++) {
      client(server).send("GET", query, header, "");
    }
    awaitParked(server, WAITING);
    assertThat(clients).noneMatch(RawClient::isAnswered);

    server.bean(Namespaces.class).apply(new Namespace(name, "", Map.of()));

    for (RawClient client : clients) {
      assertThat(client.head()).startsWith("HTTP/1.1 200 OK").doesNotContain("Connection: close");
      client.send("GET", "/v1/regions", "Connection: close\r\n", "");
      assertThat(client.readToEnd())
          .containsOnlyOnce(name)
          .containsOnlyOnce("HTTP/1.1")
          .contains("[\"global\"]");
    }
  }

  @Test
  void aQueryThatAsksToCloseIsClosedOnlyAfterItsAnswer() throws IOException {
    RawClient client =
        client(server).send("GET", FOR_EVER + "&wait=50ms", "Connection: close\r\n", "");

    assertThat(client.readToEnd())
        .startsWith("HTTP/1.1 200")
        .containsOnlyOnce("HTTP/1.1")
        .contains("default");
  }

  @Test
  void aRequestThatFollowsAParkedOneIsAnsweredAfterIt() throws IOException {
    RawClient client =
        client(server).get("/v1/namespaces?index=" + server.bean(Commits.class).run(_ -> {}));
    awaitParked(server, 1);
    client.send("GET", "/v1/regions", "Connection: close\r\n", "");
    awaitParked(server, 0);

    server.bean(Namespaces.class).apply(new Namespace(name, "", Map.of()));

    assertThat(client.readToEnd())
        .containsSubsequence("HTTP/1.1 200", name, "HTTP/1.1 200", "[\"global\"]");
  }

  @Test
  void nodesWaitBeyondTheLimitAndKeepTheirBodies() throws IOException {
    TestNode node = TestNode.join(server, name, 1000);
    long index = server.bean(Topics.class).index(Topic.work(node.id()));
    UUID unknown = UUID.randomUUID();
    String poll =
        "{\"index\": %d, \"jobs\": [], \"allocations\": [\"%s\"], \"unended\": []}"
            .formatted(index, unknown);
    String headers =
        "%s: %s\r\n%s: %d\r\nConnection: close\r\n"
            .formatted(
                Protocol.SECRET_HEADER,
                node.credentials().secret(),
                Protocol.GENERATION_HEADER,
                node.credentials().generation());
    for (int n = 0; n < 2 * WAITING; n++) {
      client(server).send("POST", Protocol.path(node.id(), Protocol.WORK), headers, poll);
    }
    awaitParked(server, 2 * WAITING);

    // As when an allocation of the node's is collected.
    server
        .bean(Commits.class)
        .run(commit -> {
          commit.queue(
              "UPDATE node SET collected_index = ? WHERE id = ?", commit.index(), node.id());
          commit.touch(Topic.work(node.id()));
        });

    for (RawClient client : clients) {
      assertThat(client.readToEnd()).startsWith("HTTP/1.1 200").contains("\"gone\":[\"" + unknown);
    }
  }

  @Test
  void aServerThatStopsAnswersThoseThatWait() throws IOException {
    RawClient client;
    try (var own = TestServer.start(TestServices.newDatabase(), Map.of())) {
      client = client(own).get(FOR_EVER);
      awaitParked(own, 1);
    }

    assertThat(client.head()).startsWith("HTTP/1.1 200");
  }

  private static void awaitParked(TestServer on, int count) {
    eventually()
        .until(
            () -> on.bean(MeterRegistry.class).get("steppe.http.parked").gauge().value() == count);
  }

  private RawClient client(TestServer of) throws IOException {
    clients.add(new RawClient(of.address()));
    return clients.getLast();
  }
}
