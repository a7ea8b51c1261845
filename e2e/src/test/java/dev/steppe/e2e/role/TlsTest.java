package dev.steppe.e2e.role;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.agent.Agent;
import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.platform.tls.PemFiles;
import dev.steppe.cli.role.Roles;
import dev.steppe.dev.postgres.Database;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A cluster that is secured as the manual says, with nothing but {@code steppe tls}. */
@Tag("slow")
class TlsTest {
  private final Path folder = TestServices.newFolder();
  private final Path authority = folder.resolve("steppe-agent-ca.pem");
  private final Database database = TestServices.newDatabase();
  private final int port = TestServices.freePort();
  private final String token = UUID.randomUUID().toString();
  private final String joinToken = UUID.randomUUID().toString();

  @BeforeEach
  void makeAnAuthority() {
    tls("ca", "create").succeeds();
  }

  @Test
  void aNodeNeedsOnlyTheAuthorityAndAJoinTokenAndIsTrustedForItselfAlone() throws Exception {
    try (var server = startServer();
        var other = startNode("other", Map.of())) {
      assertThat(steppe("acl", "bootstrap").exits(1)).contains("-bootstrap-token-file");
      String guess = InProcessCli.save(folder, "guess", UUID.randomUUID().toString());
      assertThat(steppe("acl", "bootstrap", guess).exits(1)).contains("-bootstrap-token-file");
      steppe("acl", "bootstrap", folder.resolve("token").toString()).succeeds();
      NodeSessions sessions = server.getBean(NodeSessions.class);
      NodeSessions.Listener first;
      try (var node = startNode("node", Map.of())) {
        first = sessions.listener(id(node)).orElseThrow();
        assertThat(first.url()).startsWith("https://");
        assertThat(statsStatus(node)).isEqualTo(200);
      }
      try (var node = startNode("node", Map.of())) {
        assertThat(sessions.listener(id(node)).orElseThrow().certificate())
            .isNotEqualTo(first.certificate());
        assertThat(statsStatus(node)).isEqualTo(200);
        assertThat(statsStatus(other)).isEqualTo(200);

        // As if the other node had taken this one's address. It would accept the token.
        NodeSessions.Listener impostor = sessions.listener(id(other)).orElseThrow();
        server
            .getBean(JdbcClient.class)
            .sql("UPDATE node SET listener_url = ?, listener_token = ? WHERE id = ?")
            .params(impostor.url(), impostor.token(), id(node))
            .update();
        assertThat(statsStatus(node)).isEqualTo(503);
        assertThatThrownBy(() -> serialAt(URI.create(impostor.url()).getPort()))
            .isInstanceOf(IOException.class);
      }
    }
  }

  @Test
  void newCertificatesAreServedWithoutARestart() throws Exception {
    int nodePort = TestServices.freePort();
    issue("node");
    Map<String, Object> supplied =
        Map.of(
            "steppe.agent.listener.port",
            nodePort,
            "steppe.tls.cert-file",
            file("node", ".pem").toString(),
            "steppe.tls.key-file",
            file("node", "-key.pem").toString());
    try (var _ = startServer();
        var node = startNode("node", supplied)) {
      steppe("acl", "bootstrap", folder.resolve("token").toString()).succeeds();
      String ofServer = serialAt(port);
      String ofNode = serialAt(nodePort);
      Files.writeString(file("node", ".pem"), "half written");
      assertThat(serialAt(nodePort)).isEqualTo(ofNode);

      issue("global");
      issue("node");

      assertThat(serialAt(nodePort)).isNotEqualTo(ofNode);
      eventually().until(() -> !serialAt(port).equals(ofServer));
      assertThat(statsStatus(node)).isEqualTo(200);
    }
  }

  @Test
  void aNodesCertificateForAnotherAddressIsNamedAsTheCause() throws Exception {
    issue("node");
    Map<String, Object> elsewhere =
        Map.of(
            "steppe.agent.address",
            "127.0.0.2",
            "steppe.tls.cert-file",
            file("node", ".pem").toString(),
            "steppe.tls.key-file",
            file("node", "-key.pem").toString());
    try (var _ = startServer();
        var node = startNode("node", elsewhere)) {
      steppe("acl", "bootstrap", folder.resolve("token").toString()).succeeds();

      assertThat(stats(node).body())
          .contains(
              "failed the TLS handshake",
              "No subject alternative names matching IP address 127.0.0.2");
    }
  }

  @Test
  void nothingGoesToAnAddressFromConsulWithoutAnAuthorityToVouchForIt() {
    assertThat(
            InProcessCli.offline("status", "-address=consul://steppe", "-token=" + token).exits(1))
        .contains("needs the authority", "-ca-cert");
    Map<String, Object> settings =
        Map.of(
            "steppe.agent.data-dir",
            folder.resolve("node").toString(),
            "steppe.agent.server",
            "consul://steppe",
            "steppe.consul.address",
            "http://127.0.0.1:" + TestServices.freePort());
    assertThatThrownBy(() -> Roles.startAgent(settings).close())
        .hasMessageContaining("needs the authority");
  }

  @Test
  void keysArePrivateAndNothingIsOverwritten() throws IOException {
    assertThat(Files.getPosixFilePermissions(folder.resolve("steppe-agent-ca-key.pem")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(tls("ca", "create").exits(1)).contains("exists already");
    assertThat(tls("cert", "create", "-client").exits(1)).contains("by joining");
    assertThat(tls("cert", "create", "-server", "-additional-ipaddress=db").exits(1))
        .contains("takes an IP address");
    tls("ca", "create", "-domain=other").succeeds();
    assertThat(
            tls("cert", "create", "-server", "-key=" + folder.resolve("other-agent-ca-key.pem"))
                .exits(1))
        .contains("does not belong");
  }

  private Program.Result tls(String... arguments) {
    return InProcessCli.offline(
        Stream.of(List.of("tls"), List.of(arguments), List.of("-dir=" + folder))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  private void issue(String name) throws IOException {
    tls("cert", "create", "-server", "-region=next").succeeds();
    for (String ending : List.of(".pem", "-key.pem")) {
      Files.move(file("next", ending), file(name, ending), REPLACE_EXISTING);
    }
  }

  private Path file(String name, String ending) {
    return folder.resolve(name + "-server-steppe" + ending);
  }

  private ConfigurableApplicationContext startServer() throws IOException {
    issue("global");
    var settings = new HashMap<>(database.springProperties());
    settings.put("logging.level.root", "warn");
    settings.put("server.port", port);
    settings.put("steppe.http.behind", "proxy");
    settings.put("steppe.acl.join-token", joinToken);
    settings.put("steppe.acl.bootstrap-token-file", InProcessCli.save(folder, "token", token));
    settings.put("steppe.tls.ca-file", authority.toString());
    settings.put("steppe.tls.cert-file", file("global", ".pem").toString());
    settings.put("steppe.tls.key-file", file("global", "-key.pem").toString());
    return Roles.startServer(settings);
  }

  private ConfigurableApplicationContext startNode(String name, Map<String, Object> more) {
    var settings = new HashMap<>(more);
    settings.put("steppe.agent.data-dir", folder.resolve(name).toString());
    settings.put("steppe.agent.server", "https://127.0.0.1:" + port);
    settings.put("steppe.agent.join-token", joinToken);
    settings.put("steppe.tls.ca-file", authority.toString());
    ConfigurableApplicationContext node = Roles.startAgent(settings);
    eventually().until(() -> node.getBean(Agent.class).awaitRegistered(Duration.ofSeconds(1)));
    return node;
  }

  private static UUID id(ConfigurableApplicationContext node) {
    return node.getBean(Agent.class).nodeId();
  }

  private Program.Result steppe(String... arguments) {
    Stream<String> flags = Stream.of("-address=https://127.0.0.1:" + port, "-ca-cert=" + authority);
    return InProcessCli.offline(Stream.concat(Stream.of(arguments), flags).toArray(String[]::new));
  }

  private int statsStatus(ConfigurableApplicationContext node) throws Exception {
    return stats(node).statusCode();
  }

  private HttpResponse<String> stats(ConfigurableApplicationContext node) throws Exception {
    var request =
        HttpRequest.newBuilder(
                URI.create(
                    "https://127.0.0.1:%d/v1/client/stats?node_id=%s".formatted(port, id(node))))
            .header("X-Nomad-Token", token);
    try (HttpClient http =
        HttpClient.newBuilder()
            .sslContext(PemFiles.context(authority.toString(), "", ""))
            .build()) {
      return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
  }

  /** Of the certificate at that port, which the authority must vouch for. */
  private String serialAt(int listening) throws IOException {
    try (var socket =
        (SSLSocket)
            PemFiles.context(authority.toString(), "", "")
                .getSocketFactory()
                .createSocket("127.0.0.1", listening)) {
      socket.startHandshake();
      return ((X509Certificate) socket.getSession().getPeerCertificates()[0])
          .getSerialNumber()
          .toString();
    }
  }
}
