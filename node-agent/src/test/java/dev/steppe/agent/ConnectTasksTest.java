package dev.steppe.agent;

import static dev.steppe.agent.Containers.IDLE;
import static dev.steppe.agent.Containers.container;
import static dev.steppe.agent.Containers.withPorts;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static dev.steppe.testing.TestEngine.IMAGE;
import static dev.steppe.testing.TestEngine.docker;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.dev.consul.ConsulBinary;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.json.JsonMapper;

@Tag("docker")
@EnabledIf("dev.steppe.testing.TestEngine#isThere")
class ConnectTasksTest {
  private static final String AGENT_TOKEN = "5f0c3f1e-0000-4000-8000-00000000a6e7";
  private static final int GRPC_PORT = TestServices.freePort();

  private static String consul;

  @RegisterExtension
  final TestNode node =
      new TestNode()
          .set("steppe.consul.address", consul)
          .set("steppe.consul.token", AGENT_TOKEN)
          .set("steppe.agent.connect.consul-program", ConsulBinary.find().orElseThrow().toString());

  @BeforeAll
  static void startConsulWithAcls() {
    String settings =
        """
        ports { grpc = %d }
        acl {
          enabled        = true
          default_policy = "deny"
          tokens {
            master = "%2$s"
            agent  = "%2$s"
          }
        }
        """
            .formatted(GRPC_PORT, AGENT_TOKEN);
    consul = TestServices.newConsul(settings).address().toString();
    eventually()
        .ignoreExceptions()
        .until(() -> {
          try (var leaf =
              URI.create(consul + "/v1/agent/connect/ca/leaf/x?token=" + AGENT_TOKEN)
                  .toURL()
                  .openStream()) {
            return leaf.read() == '{';
          }
        });
  }

  @Test
  void aNativeTaskGetsItsOwnCertificateAndNothingElseOfTheAgents() throws IOException {
    String service = block("service", "name = 'till'", "port = '80'", "connect { native = true }");
    var till =
        node.run(
            block("network", "mode = 'bridge'")
                + service
                + container("t", "echo $CONSUL_HTTP_ADDR; env >&2; " + IDLE, ""));

    assertThat(till.awaitOutput("t", 2)).startsWith("unix:///secrets/consul_http.sock");
    Path socket = till.file("t/secrets/consul_http.sock");
    assertThat(get(socket, "/v1/agent/connect/ca/leaf/till"))
        .startsWith("HTTP/1.1 200")
        .contains("CertPEM");
    assertThat(get(socket, "/v1/agent/connect/ca/leaf/bank")).startsWith("HTTP/1.1 403");
    assertThat(get(socket, "/v1/agent/self")).startsWith("HTTP/1.1 403");
    till.stop().await(COMPLETE);
    assertThat(till.lines("alloc/logs/t.stderr.0"))
        .isNotEmpty()
        .noneMatch(line -> line.contains(AGENT_TOKEN));
  }

  /** BusyBox stands where Envoy would, and shows what Envoy would be given. */
  @Test
  void envoyIsGivenItsImageItsBootstrapAndAWayToConsul() throws IOException {
    docker("tag", IMAGE, "envoyproxy/envoy:v1.11.2");
    Path token = Files.writeString(TestServices.newFolder().resolve("token"), "for-envoy\n");
    node.set("steppe.agent.connect.envoy-token-file", token.toString());
    String connect =
        """
        connect {
          sidecar_service {}
          sidecar_task {
            config { entrypoint = ['sh', '-c', 'echo $0 $*; exec sleep 600'] }
            kill_timeout = '1ms'
          }
        }
        """;
    String group =
        block("network", "mode = 'bridge'")
            + block("service", "name = 'web'", "port = '80'", connect)
            + container("t", IDLE, "");
    var web =
        withPorts(
                node.declare("", group),
                new BoundPort("connect-proxy-web", "127.0.0.1", TestServices.freePort(), 0))
            .assign()
            .await(RUNNING);

    assertThat(web.awaitOutput("connect-proxy-web", 1))
        .containsExactly(
            "-c /secrets/envoy_bootstrap.json -l info --concurrency 1 --disable-hot-restart");
    String bootstrap = Files.readString(web.file("connect-proxy-web/secrets/envoy_bootstrap.json"));
    assertThat(bootstrap)
        .contains("/secrets/consul_grpc.sock", "for-envoy")
        .doesNotContain(AGENT_TOKEN);
    assertThat(JsonMapper.shared().readTree(bootstrap).at("/node/id").asString())
        .contains(web.id.toString())
        .endsWith("-sidecar-proxy");
    try (SocketChannel grpc = open(web.file("connect-proxy-web/secrets/consul_grpc.sock"))) {
      byte[] frameHeader = Channels.newInputStream(grpc).readNBytes(9);
      assertThat(frameHeader[3]).as("HTTP/2's opening SETTINGS frame").isEqualTo((byte) 4);
    }
    web.stop().await(COMPLETE);
  }

  private static String get(Path socket, String path) throws IOException {
    try (SocketChannel connection = open(socket)) {
      Channels.newOutputStream(connection)
          .write(("GET " + path + " HTTP/1.1\r\nHost: consul\r\n\r\n").getBytes(UTF_8));
      return new String(Channels.newInputStream(connection).readAllBytes(), UTF_8);
    }
  }

  /** By a path that is short enough for a socket. */
  private static SocketChannel open(Path socket) throws IOException {
    Path link = Files.createSymbolicLink(TestServices.newFolder().resolve("s"), socket);
    return SocketChannel.open(UnixDomainSocketAddress.of(link));
  }
}
