package dev.steppe.e2e.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.dev.postgres.Database;
import dev.steppe.dev.vault.LocalVault;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.Waiting;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real Vault with KV, PKI and database engines, as its operator meets it. */
final class TestVault {
  private static final String GRANTS =
      """
      path "secret/*" { capabilities = ["read", "list"] }
      path "kv1/*" { capabilities = ["read"] }
      path "pki/issue/service" { capabilities = ["update"] }
      path "database/creds/*" { capabilities = ["read"] }
      """;

  private final Path program = LocalVault.locate(System.err::println);
  private final Path folder = TestServices.newFolder();
  private final int port = TestServices.freePort();
  private final String root;
  private LocalVault server;

  TestVault(Database database) throws IOException {
    start();
    unseal();
    root = server.rootToken();
    write("sys/mounts/secret", Map.of("type", "kv-v2"));
    write("sys/mounts/kv1", Map.of("type", "kv"));
    write("sys/mounts/pki", Map.of("type", "pki"));
    write(
        "pki/root/generate/internal",
        Map.of("common_name", "Test", "ttl", "24h", "key_type", "ec"));
    write("pki/roles/service", Map.of("allow_any_name", true, "key_type", "ec"));
    write("sys/mounts/database", Map.of("type", "database"));
    write(
        "database/config/postgres",
        Map.of(
            "plugin_name",
            "postgresql-database-plugin",
            "connection_url",
            "postgresql://{{username}}:{{password}}@%s:%d/postgres?sslmode=disable"
                .formatted(database.host(), database.port()),
            "username",
            database.user(),
            "password",
            database.password(),
            "allowed_roles",
            "*"));
    write("sys/policies/acl/services", Map.of("policy", GRANTS));
  }

  URI address() {
    return URI.create("http://127.0.0.1:" + port);
  }

  /** What a program needs to act as the operator. */
  Map<String, String> variables() {
    return Map.of("VAULT_ADDR", address().toString(), "VAULT_TOKEN", root);
  }

  /**
   * A role for the job of the same name, and database logins that PostgreSQL itself lets expire.
   */
  void allow(String job, String loginTtl, String loginMaxTtl) {
    write(
        "auth/jwt-nomad/role/" + job,
        Map.of(
            "role_type",
            "jwt",
            "bound_audiences",
            "vault.io",
            "user_claim",
            "sub",
            "bound_claims",
            Map.of("nomad_job_id", job, "nomad_namespace", "default", "vault_role", job),
            "token_period",
            loginTtl,
            "token_policies",
            "services"));
    write(
        "database/roles/" + job,
        Map.of(
            "db_name",
            "postgres",
            "default_ttl",
            loginTtl,
            "max_ttl",
            loginMaxTtl,
            "creation_statements",
            "CREATE ROLE \"{{name}}\" LOGIN PASSWORD '{{password}}' VALID UNTIL '{{expiration}}'"));
  }

  void putSecret(String path, String key, String value) {
    // The engine upgrades itself for a moment after it is mounted.
    Waiting.eventually()
        .untilAsserted(() -> write("secret/data/" + path, Map.of("data", Map.of(key, value))));
  }

  JsonNode write(String path, Map<String, ?> body) {
    HttpResponse<String> answer =
        Http.send(
            request(root, path)
                .PUT(
                    HttpRequest.BodyPublishers.ofString(
                        JsonMapper.shared().writeValueAsString(body))));
    assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 204);
    return Http.json(answer);
  }

  /** The status that Vault gives the holder of a token. */
  int statusFor(String token, String path) {
    return Http.send(request(token, path)).statusCode();
  }

  /** Of the leases of a job's database logins, when each was last renewed, or empty text. */
  List<String> renewals(String job) {
    String prefix = "database/creds/" + job + "/";
    return Http.json(Http.send(request(root, "sys/leases/lookup/" + prefix + "?list=true")))
        .at("/data/keys")
        .valueStream()
        .map(id ->
            write("sys/leases/lookup", Map.of("lease_id", prefix + id.asString()))
                .at("/data/last_renewal")
                .asString(""))
        .toList();
  }

  void kill() {
    ProcessHandle process = server.process().orElseThrow();
    process.destroyForcibly();
    Waiting.eventually().until(() -> !process.isAlive());
    server.close();
  }

  /** It is sealed until it is told otherwise. */
  void start() {
    server = TestServices.closeAtExit(LocalVault.start(program, folder, OptionalInt.of(port)));
  }

  void unseal() {
    server.unseal();
  }

  void close() {
    server.close();
  }

  private HttpRequest.Builder request(String token, String path) {
    return HttpRequest.newBuilder(address().resolve("/v1/" + path)).header("X-Vault-Token", token);
  }
}
