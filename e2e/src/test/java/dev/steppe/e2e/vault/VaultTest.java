package dev.steppe.e2e.vault;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.variable.KeyFile;
import dev.steppe.dev.postgres.Database;
import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.JobTemplate;
import dev.steppe.e2e.harness.PostgresTools;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/**
 * Jobs against a real Vault, which the stock Nomad CLI has set up. The last tests judge what the
 * first have left.
 */
@Tag("nomad")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@SecondLane
class VaultTest {
  private static final String API_KEY = "key-" + UUID.randomUUID();

  private final RolesApart cluster = RolesApart.using(RolesApart.sharedConsul().address());
  private final List<Program> programs = new ArrayList<>();
  private final List<String> printed = new ArrayList<>();
  private final Map<String, Starts> starts = new HashMap<>();
  private TestVault vault;
  private Program server;
  private Program agent;
  private ConsulWatcher shop;

  @BeforeAll
  void setUpAndStartTwoServices() throws IOException {
    vault = new TestVault(cluster.database());
    cluster
        .withVariable(
            "STEPPE_VARIABLES_KEYFILE",
            KeyFile.createIfAbsent(TestServices.newFolder().resolve("key")).toString())
        .withAgentVariable("STEPPE_VAULT_ADDRESS", vault.address().toString())
        .withAgentVariable("STEPPE_VAULT_REFRESH", "1s")
        .withAgentVariable("STEPPE_VAULT_CLUSTERS_SECOND_ADDRESS", vault.address().toString())
        .withAgentVariable("STEPPE_VAULT_CLUSTERS_SECOND_AUTHPATH", "jwt-steppe");
    startServer();
    startAgent();
    String keys = "-jwks-url=" + cluster.address() + "/.well-known/jwks.json";
    Program.nomad(vault.variables(), List.of("setup", "vault", "-y", keys)).result().succeeds();
    Program.steppe(
            vault.variables(), List.of("setup", "vault", "-apply", "-auth-path=jwt-steppe", keys))
        .result()
        .succeeds();

    vault.write("kv1/old", Map.of("value", "from-kv1"));
    shop = new ConsulWatcher(cluster.consul(), "shop");
    runService("shop", "24s", "45s");
    runService("steady", "10m", "1h");
  }

  @AfterAll
  void stop() {
    shop.close();
    cluster.close();
    vault.close();
  }

  @Test
  @Order(1)
  void aTaskGetsItsSecretsACertificateAndADatabaseLogin() throws Exception {
    Map<String, String> start = startsOf("steady").await(2).getFirst();
    Path secrets = Path.of(start.get("NOMAD_SECRETS_DIR"));

    assertThat(start)
        .containsEntry("API_KEY", API_KEY)
        .containsEntry("KEYS", "api")
        .containsEntry("OLD", "from-kv1");
    assertThat(secrets.resolve("vault_token")).hasContent(start.get("VAULT_TOKEN"));
    assertThat(logsIn(start)).isTrue();
    assertThat(events("steady")).doesNotContain("cannot be read");
    try (var pem = Files.newInputStream(secrets.resolve("certificate.pem"))) {
      var certificate =
          (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(pem);
      assertThat(certificate.getSubjectX500Principal().getName())
          .isEqualTo("CN=steady.example.com");
    }
    assertThat(steppe("job", "plan", serviceFile("steady")).succeeds())
        .containsIgnoringCase("no changes");
  }

  @Test
  @Order(1)
  void aFileWrittenForNomadRunsUnchangedAndReadsOnlyItsOwnPath() {
    vault.putSecret("default/mongo/config", "password", "mongo-" + API_KEY);
    String identity =
        """
        identity {
          name = "vault_default"
          aud  = ["vault.io"]
          ttl  = "1h"
        }
        """;

    printed.add(
        cluster
            .nomad(
                "job",
                "run",
                "-detach",
                file("mongo", "vault {}\n" + identity + reads("default/mongo/config")))
            .succeeds());
    run("nosy", "vault {}\n" + reads("default/mongo/config"));

    Map<String, String> start = startsOf("mongo").await(1).getFirst();
    assertThat(start).containsEntry("PASSWORD", "mongo-" + API_KEY);
    assertThat(vault.statusFor(start.get("VAULT_TOKEN"), "secret/data/default/steady/api"))
        .isEqualTo(403);
    awaitEvent("nosy", "Vault's policies do not allow this");
    assertThat(startsOf("nosy").all()).isEmpty();
  }

  @Test
  @Order(1)
  void anotherClusterThatSteppeHasSetUpGivesASecretBlockItsValues() {
    vault.putSecret("default/other/config", "password", "other-" + API_KEY);
    String lines =
        """
        vault {
          cluster      = "second"
          env          = false
          disable_file = true
        }
        secret "db" {
          provider = "vault"
          path     = "secret/data/default/other/config"
          config { engine = "kv_v2" }
        }
        env { PASSWORD = "${secret.db.password}" }
        """;
    run("other", lines);

    vault.putSecret("default/typo/config", "password", "other-" + API_KEY);
    run("typo", lines.replace("/other/", "/typo/").replace("db.password", "db.pasword"));

    awaitEvent("typo", "has no item for ${secret.db.pasword}");
    steppe("job", "stop", "-detach", "typo").succeeds();
    Map<String, String> start = startsOf("other").await(1).getFirst();
    assertThat(start)
        .containsEntry("PASSWORD", "other-" + API_KEY)
        .doesNotContainKey("VAULT_TOKEN");
    assertThat(Path.of(start.get("NOMAD_SECRETS_DIR"), "vault_token")).doesNotExist();
  }

  @Test
  @Order(1)
  void aChangedSecretSignalsATaskThatAsksForThat() {
    vault.putSecret("default/hears/config", "password", "first");
    run(
        "hears",
        "vault {}\n"
            + reads("default/hears/config")
                .replace("env = true", "change_mode = \"signal\"\nchange_signal = \"SIGCONT\""));
    Path file = Path.of(startsOf("hears").await(1).getFirst().get("NOMAD_SECRETS_DIR"), "env");

    vault.putSecret("default/hears/config", "password", "second");

    awaitEvent("hears", "Signaling");
    assertThat(file).hasContent("PASSWORD=second");
    assertThat(startsOf("hears").all()).hasSize(1);
  }

  @Test
  @Order(1)
  void aPlanNamesWhatATaskWouldWaitForInVain() {
    String waits =
        """
        vault { role = "typo" }
        template {
          destination = "local/out"
          data = "{{ key \\"vain/key\\" }} {{ (nomadVar \\"nomad/jobs/vain\\").k }}"
        }
        """;

    assertThat(steppe("job", "plan", file("vain", waits)).exits(1).replaceAll("\\s+", " "))
        .contains(
            "the Consul key \"vain/key\"",
            "the variable \"nomad/jobs/vain\", which does not exist",
            "role \"typo\" could not be found");
    assertThat(steppe("job", "plan", file("vain", "vault {}")).exits(1))
        .doesNotContain("would wait");
    assertThat(steppe("job", "plan", file("vain", "vault { cluster = \"third\" }")).out())
        .contains("third");
  }

  @Test
  @Order(2)
  void aLoginIsRenewedReplacedInTurnsAndRevokedAtTheEnd() {
    List<Map<String, String>> all = startsOf("shop").await(4);
    shop.awaitPassing(2);

    assertThat(startsOf("shop").each("PGUSER")).doesNotHaveDuplicates();
    assertThat(vault.renewals("shop")).anyMatch(renewal -> !renewal.isEmpty());
    assertThat(events("shop")).contains("waits for its turn").doesNotContain("has expired");
    assertThat(
            shop.history().stream()
                .map(state -> state.passing().size())
                .dropWhile(passing -> passing < 2))
        .allMatch(passing -> passing >= 1);

    Map<String, String> last = all.getLast();
    assertThat(logsIn(last)).isTrue();
    assertThat(readsOwnVariables(last).succeeds()).contains("No matching variables");
    steppe("job", "stop", "-detach", "shop").succeeds();

    eventually()
        .until(() -> vault.statusFor(last.get("VAULT_TOKEN"), "auth/token/lookup-self") == 403);
    eventually()
        .until(() ->
            PostgresTools.sql(
                    cluster.database(),
                    "SELECT count(*) FROM pg_roles WHERE rolname LIKE 'v-%-shop-%'")
                .equals("0"));
    eventually().untilAsserted(() -> assertThat(readsOwnVariables(last).exits(1)).contains("403"));
  }

  @Test
  @Order(3)
  void killingTheAgentTheServerAndVaultRestartsNoTask() {
    List<Map<String, String>> before = startsOf("steady").await(2);

    agent.kill();
    startAgent();
    server.kill();
    startServer();
    steppe("job", "status", "steady").succeeds();
    vault.putSecret("default/late/config", "password", "late");
    vault.kill();
    run("late", "vault {}\n" + reads("default/late/config"));
    awaitEvent("late", "does not answer");
    agent.kill();
    startAgent();
    vault.start();
    awaitEvent("late", "Vault is sealed");
    vault.unseal();

    assertThat(startsOf("late").await(1).getFirst()).containsEntry("PASSWORD", "late");

    assertThat(startsOf("steady").all())
        .as(() -> events("steady"))
        .isEqualTo(before)
        .allSatisfy(start -> {
          assertThat(ProcessHandle.of(Long.parseLong(start.get("PID")))).isPresent();
          assertThat(logsIn(start)).isTrue();
          assertThat(Path.of(start.get("NOMAD_SECRETS_DIR"), "vault_token"))
              .hasContent(start.get("VAULT_TOKEN"));
        });
    assertThat(vault.renewals("steady")).hasSize(2);
    assertThat(events("steady")).doesNotContain("waits for its turn", "Restart");

    steppe("job", "stop", "-detach", "steady").succeeds();
    eventually().until(() -> before.stream().noneMatch(this::logsIn));
  }

  @Test
  @Order(4)
  void noSecretIsInALogAnEventAPlanOrTheDatabase() throws IOException {
    Path dump = TestServices.newFolder().resolve("dump.sql");
    PostgresTools.run("pg_dump", cluster.database(), "--file=" + dump);
    List<String> texts = new ArrayList<>(printed);
    texts.add(Files.readString(dump));
    programs.forEach(program -> texts.add(program.out() + program.err()));
    texts.add(cluster.get("/v1/allocations?task_states=true").toString());

    List<String> secrets =
        starts.values().stream()
            .flatMap(job ->
                Stream.of("VAULT_TOKEN", "NOMAD_TOKEN", "PGPASSWORD", "API_KEY")
                    .flatMap(name -> job.each(name).stream()))
            .flatMap(secret ->
                Stream.of(
                    secret, HexFormat.of().formatHex(secret.getBytes(StandardCharsets.UTF_8))))
            .toList();
    assertThat(secrets).hasSizeGreaterThan(10);
    assertThat(String.join("\n", texts))
        .doesNotContain(secrets)
        .doesNotContain("PRIVATE KEY", "hvs.", "eyJraWQi", "\"qi\"");
  }

  private void startServer() {
    server = cluster.startServer();
    programs.add(server);
  }

  private void startAgent() {
    agent = cluster.startAgent("node");
    programs.add(agent);
  }

  private void runService(String name, String loginTtl, String loginMaxTtl) {
    vault.putSecret("default/" + name + "/api", "key", API_KEY);
    vault.allow(name, loginTtl, loginMaxTtl);
    steppe("job", "plan", serviceFile(name)).exits(1);
    steppe("job", "run", "-detach", serviceFile(name)).succeeds();
  }

  private String serviceFile(String name) {
    return cluster.jobFile(
        JobTemplate.fill(
            "/e2e/vault.nomad.hcl",
            Map.of(
                "NAME",
                name,
                "ROLE",
                name,
                "FOLDER",
                startsOf(name).folder(),
                "PORT",
                cluster.database().port())));
  }

  private void run(String name, String taskLines) {
    steppe("job", "run", "-detach", file(name, taskLines)).succeeds();
  }

  private String file(String name, String taskLines) {
    return cluster.jobFile(
        """
        job "%s" {
          group "app" {
            task "main" {
              driver = "raw_exec"
              config {
                command = "/bin/sh"
                args    = ["-c", "env > local/start && mv local/start %s/$$; exec sleep 3600"]
              }
              resources {
                cpu    = 10
                memory = 32
              }
              %s
            }
          }
        }
        """
            .formatted(name, startsOf(name).folder(), taskLines));
  }

  private static String reads(String path) {
    return """
    template {
      destination = "secrets/env"
      env = true
      splay = "0s"
      data = "PASSWORD={{ with secret \\"secret/data/%s\\" }}{{ .Data.data.password }}{{ end }}"
    }
    """
        .formatted(path);
  }

  /** Through the socket of a task that lives on, with the identity of this one. */
  private Program.Result readsOwnVariables(Map<String, String> start) {
    return Program.nomad(
            Map.of(
                "NOMAD_ADDR",
                startsOf("steady").await(1).getFirst().get("NOMAD_UNIX_ADDR"),
                "NOMAD_TOKEN",
                start.get("NOMAD_TOKEN")),
            List.of("var", "list", "-out=table"))
        .result();
  }

  private boolean logsIn(Map<String, String> start) {
    Database own = cluster.database();
    try (var connection =
        new Database(
                own.host(), own.port(), "postgres", start.get("PGUSER"), start.get("PGPASSWORD"))
            .connect()) {
      return connection.isValid(0);
    } catch (SQLException _) {
      return false;
    }
  }

  private Starts startsOf(String job) {
    return starts.computeIfAbsent(job, _ -> new Starts());
  }

  private void awaitEvent(String job, String text) {
    eventually().untilAsserted(() -> assertThat(events(job)).contains(text));
  }

  private String events(String job) {
    return cluster.get("/v1/job/" + job + "/allocations").findValues("Events").stream()
        .flatMap(JsonNode::valueStream)
        .map(
            event -> event.path("Type").asString() + ": " + event.path("DisplayMessage").asString())
        .collect(Collectors.joining("\n"));
  }

  private Program.Result steppe(String... arguments) {
    Program.Result result = InProcessCli.steppe(cluster, arguments);
    printed.add(result.out() + result.err());
    return result;
  }
}
