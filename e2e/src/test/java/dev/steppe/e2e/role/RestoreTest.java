package dev.steppe.e2e.role;

import static dev.steppe.e2e.harness.PostgresTools.sql;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.client.ApiException;
import dev.steppe.dev.postgres.Database;
import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.PostgresTools;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.ReplicatedPostgres;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.e2e.harness.WebJob;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.allocation.AllocationView;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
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
import tools.jackson.databind.node.MissingNode;

/** One cluster loses its database in every way. A worker serves one node's Consul. */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@SecondLane
class RestoreTest {
  private static final String JOIN_TOKEN = UUID.randomUUID().toString();

  private final ReplicatedPostgres postgres = ReplicatedPostgres.start();
  private final RolesApart cluster =
      RolesApart.using(RolesApart.sharedConsul().address(), postgres)
          .withVariable("STEPPE_ACL_ENABLED", "true")
          .withVariable("STEPPE_ACL_JOINTOKEN", JOIN_TOKEN)
          .withAgentVariable("STEPPE_AGENT_JOINTOKEN", JOIN_TOKEN);
  private final Path runs = TestServices.newFolder().resolve("runs");
  private final Map<String, String> files = new TreeMap<>();
  private Program server;
  private Program agent;
  private String token = "";

  @BeforeAll
  void start() {
    agent = cluster.launchAgent("first", true);
    server = cluster.startServer();
    cluster.startSync();
    bootstrap();
  }

  @AfterAll
  void stop() {
    cluster.close();
    postgres.close();
  }

  @Test
  @Order(1)
  void aRestoreStopsNothingRepeatsNothingAndRevivesNoToken() throws IOException {
    run("restored", web("restored", 1, "first"));
    String kept = token;
    JsonNode revoked = cluster.put("/v1/acl/token", Map.of("Name", "leaked", "Type", "management"));
    String dump = TestServices.newFolder().resolve("steppe.dump").toString();
    PostgresTools.run("pg_dump", postgres.primary(), "--format=custom", "--file=" + dump);

    cluster.launchAgent("second", false);
    run("restored", web("restored", 2, "first"));
    eventually().until(() -> cluster.get("/v1/nodes").size() == 2);
    run("added", web("added", 1, "second"));
    run("once", batch());
    eventually().until(() -> cluster.allocations("once", "complete").size() == 1);
    steppe("acl", "token", "delete", revoked.path("AccessorID").asString());
    long seen = cluster.get("/v1/job/added").path("JobModifyIndex").asLong();

    survives(() -> {
      // The server and the worker stay up. The copy has been used, and has overtaken the nodes.
      Database side = recreate("side");
      PostgresTools.run(
          "pg_restore", side, "--dbname=side", "--no-owner", "--single-transaction", dump);
      sql(side, "INSERT INTO past_timeline SELECT timeline, value FROM commit_index");
      sql(side, "UPDATE commit_index SET timeline = gen_random_uuid(), value = value + 100000");
      sql(admin(), "DROP DATABASE steppe WITH (FORCE)");
      sql(admin(), "ALTER DATABASE side RENAME TO steppe");
      awaitHold();

      var refused = get("/v1/jobs", revoked.path("SecretID").asString());
      assertThat(refused.statusCode()).isEqualTo(403);
      assertThat(refused.body()).contains("suspended", "gone back in time");
      bootstrap();
      assertThat(steppe("status")).contains("on hold");
      assertThat(cli("job", "stop", "restored").exits(1)).contains("on hold");
      assertThat(get("/actuator/prometheus", token).body()).containsPattern("steppe_hold\\S* 1");
      assertThat(get("/ui/sign-in", "").body()).contains("on hold");
      agent.kill();
      agent = cluster.startAgent("first");
      steppe("acl", "token", "delete", revoked.path("AccessorID").asString());

      assertThat(awaitPlan("added@default: add"))
          .contains(
              "restored@default: update",
              "once@default: add",
              "joined since",
              "Bootstrap Token",
              "Nothing was changed")
          .doesNotContain("then goes on");
      assertThat(cli("operator", "recover", "-digest=other").exits(1)).contains("Plan again");
      steppe("operator", "recover", "-yes", "-resume-tokens");
    });

    assertThat(get("/v1/jobs", kept).statusCode()).isEqualTo(200);
    assertThat(cluster.get("/v1/job/added").path("JobModifyIndex").asLong())
        .isGreaterThan(seen + 100_000);
    assertThat(Files.readAllLines(runs)).hasSize(1);
  }

  @Test
  @Order(2)
  void anEmptyDatabaseIsRecoveredTheSameWay() throws IOException {
    survives(() -> {
      server.kill();
      recreate("steppe");
      server = cluster.startServer();
      bootstrap();
      awaitHold();
      eventually().until(() -> cluster.get("/v1/nodes").size() == 2);
      assertThat(awaitPlan("added@default: add")).contains("restored@default: add");
      steppe("operator", "recover", "-yes");
    });
    assertThat(Files.readAllLines(runs)).hasSize(1);
  }

  @Test
  @Order(3)
  void aSynchronousStandbyLosesNoAcknowledgedWriteAndNeedsNoOperator() {
    postgres.addStandby();
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    var writing = new AtomicBoolean(true);
    survives(() -> {
      var writer =
          CompletableFuture.runAsync(
              () -> {
                for (int n = 0; writing.get(); n++) {
                  try {
                    cluster.api().cluster().applyNamespace("written-" + n, "", Map.of());
                    acknowledged.add("written-" + n);
                  } catch (ApiException unacknowledged) {
                    // It may have been applied or not.
                  }
                }
              },
              // The common pool may have one thread, which a process's exit needs.
              Thread::startVirtualThread);
      eventually().until(() -> acknowledged.size() > 10);
      postgres.killPrimary();
      postgres.promoteStandby();
      int before = acknowledged.size();
      eventually().until(() -> acknowledged.size() > before + 10);
      writing.set(false);
      writer.join();
    });
    assertThat(cluster.get("/v1/namespaces").findValuesAsString("Name")).containsAll(acknowledged);
  }

  @Test
  @Order(4)
  void aLaggingStandbyIsARestoreAndOnlyWhatIsNamedIsDiscarded() {
    postgres.addStandby();
    postgres.letStandbyLag();
    run("restored", web("restored", 3, "first"));
    steppe("job", "run", cluster.jobFile(web("unwanted", 1, "first")));

    try (var unwanted = new ConsulWatcher(cluster.consul(), "unwanted")) {
      survives(() -> {
        postgres.killPrimary();
        postgres.promoteStandby();
        awaitHold();
        bootstrap();
        awaitPlan("unwanted@default: add");
        assertThat(unwanted.history()).allMatch(state -> state.passing().size() == 2);
        assertThat(steppe("operator", "recover", "-yes", "-discard=unwanted"))
            .contains("unwanted@default: discard");
      });
      unwanted.awaitPassing(0);
    }
  }

  /** Every process and registration of the jobs outlives this, and each job is as its file says. */
  private void survives(Runnable loss) {
    Set<Long> before = pids();
    List<ConsulWatcher> services =
        Stream.of("restored", "added")
            .map(name -> new ConsulWatcher(cluster.consul(), name))
            .toList();

    loss.run();

    eventually().until(() -> health().path("ok").asBoolean());
    files
        .values()
        .forEach(
            file -> assertThat(steppe("job", "plan", file)).containsIgnoringCase("no changes"));
    // Only nodes and sync loops that follow the database again can make new work healthy.
    for (String node : List.of("first", "second")) {
      steppe(
          "job",
          "run",
          cluster.jobFile(web("proof-" + node, 1, node).replace("count = 2", "count = 1")));
      steppe("job", "stop", "-purge", "-detach", "proof-" + node);
    }
    assertThat(before).hasSize(4).isEqualTo(pids());
    for (ConsulWatcher service : services) {
      assertThat(service.history()).singleElement().matches(state -> state.passing().size() == 2);
      service.close();
    }
  }

  private Set<Long> pids() {
    List<String> running =
        Stream.of("restored", "added")
            .flatMap(job -> cluster.allocations(job, "running").stream())
            .map(AllocationView::id)
            .toList();
    return cluster.processes().stream()
        .filter(process -> process.info().command().orElse("").endsWith("jwebserver"))
        .filter(
            process -> running.stream().anyMatch(process.info().commandLine().orElse("")::contains))
        .map(ProcessHandle::pid)
        .collect(Collectors.toSet());
  }

  private void awaitHold() {
    eventually()
        .ignoreExceptions()
        .until(() -> health().path("message").asString("").contains("on hold"));
  }

  private JsonNode health() {
    var answer = get("/v1/agent/health", "");
    return answer.statusCode() == 200
        ? Http.json(answer).path("server")
        : MissingNode.getInstance();
  }

  private HttpResponse<String> get(String path, String secret) {
    return Http.send(
        HttpRequest.newBuilder(cluster.address().resolve(path)).header("X-Nomad-Token", secret));
  }

  private String awaitPlan(String text) {
    return eventually()
        .until(
            () -> cli("operator", "recover"),
            plan -> plan.exitCode() == 0 && plan.out().contains(text))
        .out();
  }

  private void bootstrap() {
    sql(postgres.primary(), "DELETE FROM acl_bootstrap");
    cluster.signIn("");
    token = cluster.put("/v1/acl/bootstrap", Map.of()).path("SecretID").asString();
    cluster.signIn(token);
  }

  private Database admin() {
    return named("postgres");
  }

  private Database recreate(String name) {
    sql(admin(), "DROP DATABASE IF EXISTS %s WITH (FORCE)".formatted(name));
    sql(admin(), "CREATE DATABASE " + name);
    return named(name);
  }

  private Database named(String name) {
    Database primary = postgres.primary();
    return new Database(primary.host(), primary.port(), name, primary.user(), primary.password());
  }

  private static String web(String name, int release, String node) {
    return WebJob.text(name, release)
        .replace("max_parallel     = 1", "max_parallel = 2")
        .replace(
            "network {",
            """
            constraint {
              attribute = "${node.unique.name}"
              value     = "%s"
            }
            network {\
            """
                .formatted(node));
  }

  private String batch() {
    return """
    job "once" {
      type = "batch"
      group "once" {
        task "once" {
          driver = "raw_exec"
          config {
            command = "/bin/sh"
            args    = ["-c", "echo ran >> %s"]
          }
        }
      }
    }
    """
        .formatted(runs);
  }

  private void run(String name, String text) {
    String file = cluster.jobFile(text);
    files.put(name, file);
    steppe("job", "run", file);
  }

  private String steppe(String... arguments) {
    return cli(arguments).succeeds();
  }

  private Program.Result cli(String... arguments) {
    return InProcessCli.offline(
        Stream.concat(
                Stream.of(arguments), Stream.of("-address=" + cluster.address(), "-token=" + token))
            .toArray(String[]::new));
  }
}
