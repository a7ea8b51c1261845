package dev.steppe.sync;

import static dev.steppe.sync.Rig.eventually;
import static dev.steppe.sync.Workload.READY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.TestCertificate;
import dev.steppe.testing.TestConsul;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A Consul that denies by default, and serves HTTPS only to clients with a certificate. */
class SecuredConsulTest {
  private static final String ROOT_TOKEN = UUID.randomUUID().toString();
  private static final Path FOLDER = TestServices.newFolder();
  private static final TestCertificate TLS = TestCertificate.create();
  private static final Path CERTIFICATE = TLS.certificate();
  private static final Path KEY = TLS.key();
  private static final Path TOKEN_FILE = FOLDER.resolve("token");
  private static final int HTTPS_PORT = TestServices.freePort();

  private static TestConsul consul;
  private static ConsulUser operator;
  private static Rig rig;

  @BeforeAll
  static void start() {
    consul = TestServices.newSecuredConsul(HTTPS_PORT, TLS, ROOT_TOKEN);
    operator = new ConsulUser(consul.address(), ROOT_TOKEN);
    rig = new Rig(consul);
    String rules =
        """
        service_prefix "ok-" { policy = "write" }
        node_prefix "" { policy = "read" }
        agent_prefix "" { policy = "read" }
        """;
    eventually()
        .ignoreExceptions()
        .until(() ->
            operator.put("/v1/acl/policy", Map.of("Name", "steppe", "Rules", rules)).has("ID"));
  }

  @AfterAll
  static void stop() {
    rig.close();
    consul.close();
  }

  @Test
  void aRotatedTokenKeepsHealthFlowingToTheCatalog() throws IOException {
    JsonNode first = newToken();
    rig.withWorker(settings());
    try (var web =
        workload("ok-rotated").offer("enable_tag_override = true;" + READY).awaitHealthy()) {
      newToken();
      operator.delete("/v1/acl/token/" + first.path("AccessorID").asString());
      eventually().until(() -> web.log().toString().contains("token_changed"));

      web.offer("enable_tag_override = true;" + Workload.check("ready", "/broken", "1s")).probe();
      eventually().until(() -> !operator.instances("ok-rotated").getFirst().passing());
      assertThat(web.log() + web.seen().toString())
          .doesNotContain(Files.readString(TOKEN_FILE).strip());

      web.stop();
      web.awaitApplied();
      assertThat(operator.instances("ok-rotated")).isEmpty();
    }
  }

  @Test
  void aServiceThatTheTokenMayNotWriteSaysSo() throws IOException {
    newToken();
    rig.withWorker(settings());
    try (var web = workload("forbidden").offer("")) {
      eventually()
          .untilAsserted(() ->
              assertThat(web.health().errors())
                  .singleElement()
                  .asString()
                  .contains("403", "Permission denied"));
    }
  }

  @Test
  void anAgentWhoseCertificateIsNotTrustedIsNotWrittenTo() throws IOException {
    newToken();
    Map<String, Object> settings = settings();
    settings.remove("steppe.consul.ca-file");
    settings.put("steppe.consul.allowed-addresses", "127.0.0.1");
    rig.withWorker(settings);
    try (var web = workload("ok-untrusted").offer("")) {
      eventually()
          .untilAsserted(() ->
              assertThat(web.health().errors())
                  .singleElement()
                  .asString()
                  .contains("certification path"));
      assertThat(operator.instances("ok-untrusted")).isEmpty();
    }
  }

  @Test
  void badSettingsAreNamedAtTheStart() {
    assertThatThrownBy(() -> rig.newWorker(Map.of("steppe.consul.ca-file", FOLDER + "/absent.pem")))
        .hasMessageContainingAll("ca-file", "absent.pem");
    assertThatThrownBy(
            () -> rig.newWorker(Map.of("steppe.consul.client-cert", CERTIFICATE.toString())))
        .hasMessageContaining("certificate and key go together");
    assertThatThrownBy(() -> rig.newWorker(Map.of("steppe.consul.token", "top\nsecret")))
        .hasMessageContaining("token")
        .hasMessageNotContaining("secret");
  }

  private static Workload workload(String name) {
    return new Workload(rig, name, "https://127.0.0.1:" + HTTPS_PORT);
  }

  private static Map<String, Object> settings() {
    return new HashMap<>(
        Map.of(
            "steppe.consul.token-file", TOKEN_FILE.toString(),
            "steppe.consul.ca-file", CERTIFICATE.toString(),
            "steppe.consul.client-cert", CERTIFICATE.toString(),
            "steppe.consul.client-key", KEY.toString()));
  }

  /** Saved as an editor on Windows would. */
  private static JsonNode newToken() throws IOException {
    JsonNode token =
        operator.put("/v1/acl/token", Map.of("Policies", List.of(Map.of("Name", "steppe"))));
    Path next =
        Files.writeString(
            FOLDER.resolve("next"), "\uFEFF" + token.path("SecretID").asString() + "\r\n");
    Files.move(next, TOKEN_FILE, StandardCopyOption.ATOMIC_MOVE);
    return token;
  }
}
