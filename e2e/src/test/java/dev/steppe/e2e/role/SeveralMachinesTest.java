package dev.steppe.e2e.role;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.agent.Agent;
import dev.steppe.api.platform.tls.PemFiles;
import dev.steppe.cli.client.ConsulDiscovery;
import dev.steppe.cli.role.RoleSettings;
import dev.steppe.cli.role.Roles;
import dev.steppe.client.CertificateAuthority;
import dev.steppe.client.Servers;
import dev.steppe.client.SteppeClient;
import dev.steppe.dev.postgres.Database;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.TestCertificate;
import dev.steppe.testing.TestConsul;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.json.JsonMapper;

/**
 * Two servers and a node that speak TLS, and meet through a Consul with ACLs and TLS of its own.
 */
class SeveralMachinesTest {
  private final TestCertificate tls = TestCertificate.create();
  private final Path folder = TestServices.newFolder();
  private final Database database = TestServices.newDatabase();
  private final String consulToken = UUID.randomUUID().toString();
  private final int consulPort = TestServices.freePort();

  @Test
  void nodesAndClientsFindTheServersInConsulAndOutliveOneOfThem() {
    int first = TestServices.freePort();
    int second = TestServices.freePort();
    String both = address(first) + "," + address(second);
    ConfigurableApplicationContext leaving = startServer(first);
    try {
      assertThat(get(first, "/actuator/health/readiness")).contains("UP");
      assertThat(get(first, "/actuator/health/liveness")).contains("UP");
      assertThat(InProcessCli.offline("status", "-address=" + address(first)).exits(1))
          .contains("-ca-cert");

      try (TestConsul consul = TestServices.newSecuredConsul(consulPort, tls, consulToken);
          var node = startNode()) {
        eventually().until(() -> node.getBean(Agent.class).awaitRegistered(Duration.ofSeconds(1)));
        try (var _ = startServer(second)) {
          eventually().until(() -> registered(consul).size() == 2);
          assertThat(steppe(both, "server", "members"))
              .containsPattern(first + " +alive")
              .containsPattern(second + " +alive");

          leaving.close();

          runsAJobAndReadsItsLogsFromTheNode(both, second);
          assertThat(steppe(both, "server", "members")).doesNotContain(String.valueOf(first));
          eventually().until(() -> registered(consul).size() == 1);
          assertThat(foundByAClient(consul)).isEqualTo("127.0.0.1:" + second);
          assertThat(get(second, "/actuator/prometheus"))
              .contains(
                  "steppe_nodes{status=\"ready\"} 1.0",
                  "steppe_allocations{status=\"running\"} 1.0",
                  "steppe_evaluations_due",
                  "steppe_commits_total",
                  "steppe_consul_writes_total");
        }
      }
    } finally {
      leaving.close();
    }
  }

  private void runsAJobAndReadsItsLogsFromTheNode(String servers, int port) {
    String job =
        """
        job "greeter" {
          update { min_healthy_time = "100ms" }
          group "app" {
            task "main" {
              driver = "raw_exec"
              config {
                command = "/bin/sh"
                args    = ["-c", "echo over-tls; exec sleep 3600"]
              }
            }
          }
        }
        """;
    steppe(servers, "job", "run", InProcessCli.save(folder, "job.nomad.hcl", job));
    String id = JsonMapper.shared().readTree(get(port, "/v1/allocations")).at("/0/ID").asString();
    String log = "/v1/client/fs/cat/" + id + "?path=alloc/logs/main.stdout.0";
    eventually().untilAsserted(() -> assertThat(get(port, log)).contains("over-tls"));
  }

  private ConfigurableApplicationContext startServer(int port) {
    var flags = new HashMap<>(database.springProperties());
    flags.put("server.port", port);
    return Roles.startServer(new RoleSettings(flags, configuration()).properties());
  }

  private ConfigurableApplicationContext startNode() {
    return Roles.startAgent(new RoleSettings(Map.of(), configuration()).properties());
  }

  private Path configuration() {
    String text =
        """
        logging.level.root: warn
        steppe:
          acl.enabled: false
          tls: {ca-file: %1$s, cert-file: %1$s, key-file: %2$s}
          consul:
            address: https://127.0.0.1:%3$d
            token-file: %4$s
            ca-file: %1$s
            client-cert: %1$s
            client-key: %2$s
          agent:
            server: [consul://steppe]
            data-dir: %5$s
            raw-exec: true
            stop-tasks-on-close: true
        """
            .formatted(
                tls.certificate(),
                tls.key(),
                consulPort,
                InProcessCli.save(folder, "token", consulToken + "\r\n"),
                folder.resolve("node"));
    return Path.of(InProcessCli.save(folder, "steppe.yaml", text));
  }

  private List<?> registered(TestConsul consul) {
    return new ConsulUser(consul.address(), consulToken).instances("steppe");
  }

  private String foundByAClient(TestConsul consul) {
    Map<String, String> variables =
        Map.of("CONSUL_HTTP_ADDR", consul.address().toString(), "CONSUL_HTTP_TOKEN", consulToken);
    var servers =
        new Servers(
            "consul://steppe",
            new CertificateAuthority(tls.certificate().toString()),
            new ConsulDiscovery(variables));
    return new SteppeClient(servers, "", "", "").cluster().leader().get();
  }

  private String steppe(String servers, String... arguments) {
    Stream<String> flags = Stream.of("-address=" + servers, "-ca-cert=" + tls.certificate());
    return InProcessCli.offline(Stream.concat(Stream.of(arguments), flags).toArray(String[]::new))
        .succeeds();
  }

  private String get(int port, String path) {
    try (HttpClient http =
        HttpClient.newBuilder()
            .sslContext(PemFiles.context(tls.certificate().toString(), "", ""))
            .build()) {
      return http.sendAsync(
              HttpRequest.newBuilder(URI.create(address(port) + path)).build(),
              HttpResponse.BodyHandlers.ofString())
          .join()
          .body();
    }
  }

  private static String address(int port) {
    return "https://127.0.0.1:" + port;
  }
}
