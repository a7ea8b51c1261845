package dev.steppe.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DevModeTest {
  private final DevMode cluster = DevMode.shared();

  @Test
  void nodesAreInDc1OnLoopbackAndAdvertiseWhatTheFlagsSay() {
    JsonNode nodes = cluster.get("/v1/nodes");

    assertThat(nodes.valueStream().map(node -> node.path("Name").asString()))
        .containsExactlyInAnyOrder("node-1", "node-2", "node-3");
    for (JsonNode listed : nodes) {
      assertThat(listed.path("Address").asString()).isEqualTo("127.0.0.1");
      JsonNode node = cluster.get("/v1/node/" + listed.path("ID").asString());
      assertThat(node.path("Datacenter").asString()).isEqualTo("dc1");
      assertThat(node.at("/NodeResources/Cpu/CpuShares").asInt()).isEqualTo(4000);
      assertThat(node.at("/NodeResources/Memory/MemoryMB").asInt()).isEqualTo(8192);
      assertThat(node.at("/NodeResources/Disk/DiskMB").asInt()).isEqualTo(20_000);
    }
  }

  @Test
  void theAddressesThatItPrintsAnswer() {
    assertThat(Http.get(cluster.address().resolve("/ui")).body()).contains("<h1>Overview</h1>");
    assertThat(Http.get(cluster.address().resolve("/ui/jobs")).body()).contains("<h1>Jobs</h1>");
    assertThat(Http.get(cluster.address().resolve("/swagger-ui/index.html")).body())
        .contains("Swagger UI");
    assertThat(cluster.get("/v3/api-docs").path("paths").propertyNames()).contains("/v1/jobs");
  }

  @Test
  void theServerRegistersItselfInConsul() {
    try (var service = new ConsulWatcher(cluster.consul(), "steppe")) {
      assertThat(service.awaitPassing(1).getFirst().address())
          .isEqualTo(cluster.address().resolve("/"));
    }
  }

  @Test
  void aTakenPortGetsOneLineAndNothingIsCreated() {
    int port = cluster.address().getPort();
    Path folder = TestServices.newFolder().resolve("data");

    assertThat(Program.steppe("dev", "--port", "" + port, "-data-dir=" + folder).result().exits(1))
        .startsWith("Error: Port %d is not free.".formatted(port))
        .hasLineCount(1);
    assertThat(folder).doesNotExist();
  }

  @Test
  void aSecondRunCannotShareTheDataFolder() {
    var second =
        Program.steppe(
            "dev", "-port=" + TestServices.freePort(), "-data-dir=" + cluster.dataFolder());

    assertThat(second.result().exits(1))
        .startsWith("Error: Another `steppe dev` is using")
        .hasLineCount(1);
  }

  @Test
  void aWebPageCannotUseIt() throws IOException {
    String own = "Host: " + cluster.address().getAuthority();

    assertThat(statusOf("GET /v1/jobs", own)).isEqualTo(200);
    assertThat(statusOf("POST /v1/jobs", own + "\r\nOrigin: https://example.com")).isEqualTo(403);
    assertThat(statusOf("POST /v1/jobs", "Host: example.com")).isEqualTo(403);
    assertThat(statusOf("GET /ui", "Host: example.com")).isEqualTo(403);
  }

  /** By hand, because Java's HTTP client will not send a Host of our choosing. */
  private int statusOf(String request, String headers) throws IOException {
    try (var socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), cluster.address().getPort())) {
      String head = "%s HTTP/1.1\r\n%s\r\nContent-Length: 0\r\n\r\n".formatted(request, headers);
      socket.getOutputStream().write(head.getBytes(UTF_8));
      String statusLine = new String(socket.getInputStream().readNBytes(12), UTF_8);
      return Integer.parseInt(statusLine.substring("HTTP/1.1 ".length()));
    }
  }
}
