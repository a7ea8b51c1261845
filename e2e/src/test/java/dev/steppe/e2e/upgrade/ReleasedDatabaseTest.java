package dev.steppe.e2e.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.testing.JsonLosses;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Today's server on the database of release 0.1.0. The tests that change something come last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReleasedDatabaseTest {
  private static final Path JOBS = Path.of("src/test/resources/upgrade/jobs");
  private static final Path STORED = JOBS.resolveSibling("stored");
  private static final String MANAGEMENT = "00000000-0000-4000-8000-000000000001";

  /** The dump grows older, and its nodes never come back. */
  private static final String FOR_EVER = "36500d";

  private static RolesApart cluster;

  @BeforeAll
  static void startOnTheDump() throws IOException, SQLException {
    cluster =
        RolesApart.using(TestServices.sharedConsul().address())
            .withVariable("STEPPE_ACL_ENABLED", "true")
            .withVariable("STEPPE_VARIABLES_KEYFILE", STORED.resolve("variables.key").toString())
            .withVariable("STEPPE_NODES_HEARTBEATTTL", FOR_EVER);
    for (String kind : List.of("ALLOCATIONS", "EVALUATIONS", "CHILDJOBS", "AUDIT", "EVENTS")) {
      cluster.withVariable("STEPPE_RETENTION_" + kind, FOR_EVER);
    }
    try (var connection = cluster.database().connect();
        var statement = connection.createStatement()) {
      statement.execute(Files.readString(STORED.resolve("database.sql")));
      // The worker that served its nodes is still there, or the server would mark them as unserved.
      statement.execute("UPDATE public.consul_lease SET expires_at = now() + interval '1 day'");
    }
    cluster.startServer();
    cluster.signIn(MANAGEMENT);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  @Order(1)
  void theApiAnswersAsTheReleaseDid() throws IOException {
    assertThat(Files.readAllLines(STORED.resolve("answers.jsonl")))
        .map(JsonMapper.shared()::readTree)
        .hasSizeGreaterThan(20)
        .flatMap(recorded -> {
          String path = recorded.path("path").asString();
          return JsonLosses.between(recorded.path("answer"), cluster.get(path)).stream()
              .map(loss -> path + ": " + loss)
              .toList();
        })
        .isEmpty();
  }

  @Test
  @Order(1)
  void thePoolsThatItsNodesNameExist() {
    assertThat(cluster.get("/v1/node/pools").findValuesAsString("Name"))
        .containsExactly("all", "default", "edge");
  }

  @Test
  @Order(1)
  void aTokenKeepsItsPolicyAndAVariableDecrypts() throws IOException {
    String alice = Files.readString(STORED.resolve("client-token")).strip();

    assertThat(steppe(alice, "var", "get", "-namespace=shop", "-item=b", "keys").succeeds())
        .startsWith("two\nlines");
    assertThat(steppe(alice, "var", "get", "nomad/jobs/web").exits(1))
        .contains("Permission denied");
  }

  @ParameterizedTest
  @Order(2)
  @ValueSource(strings = {"web", "shop", "worker", "monitor", "crash", "nightly", "report", "mesh"})
  void theSameJobChangesNothing(String job) {
    JsonNode before = cluster.get("/v1/evaluations?namespace=*");
    String file = JOBS.resolve(job + ".nomad.hcl").toString();

    assertThat(steppe(MANAGEMENT, "job", "run", "-detach", file).succeeds())
        .containsIgnoringCase("no changes");
    assertThat(cluster.get("/v1/evaluations?namespace=*")).isEqualTo(before);
  }

  @Test
  @Order(2)
  void aJobKeepsItsServiceNameFromOtherNamespaces(@TempDir Path folder) throws IOException {
    String intruder =
        Files.readString(JOBS.resolve("shop.nomad.hcl")).replace("namespace = \"shop\"", "");

    assertThat(
            steppe(MANAGEMENT, "job", "plan", InProcessCli.save(folder, "job.hcl", intruder))
                .exits(255))
        .contains("belongs to another namespace");
  }

  @Test
  @Order(3)
  void theSavedPlanApplies() {
    steppe(MANAGEMENT, "job", "apply", "-detach", STORED.resolve("worker.plan").toString())
        .succeeds();

    assertThat(cluster.get("/v1/job/worker").at("/TaskGroups/0/Tasks/0/Env/RELEASE").asString())
        .isEqualTo("3");
  }

  @Test
  @Order(4)
  void theWaitingCanaryCanBePromoted() {
    steppe(MANAGEMENT, "job", "promote", "-detach", "-namespace=shop", "shop").succeeds();

    JsonNode deployment = cluster.get("/v1/job/shop/deployment?namespace=shop");
    assertThat(deployment.at("/TaskGroups/main/Promoted").asBoolean()).isTrue();
  }

  private static Program.Result steppe(String token, String... arguments) {
    return InProcessCli.offline(
        Stream.concat(
                Stream.of(arguments), Stream.of("-address=" + cluster.address(), "-token=" + token))
            .toArray(String[]::new));
  }
}
