package dev.steppe.e2e.maintenance;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.client.SteppeClient;
import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.JobTemplate;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.e2e.harness.StockNomad;
import dev.steppe.testing.TestConsul;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.job.SubmissionView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** A real Nomad and a Steppe, both with ACLs, share one Consul agent behind a real Traefik. */
@Tag("slow")
@Tag("nomad")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SecondLane
class ImportTest {
  private static final String SECRET = "hunter2";

  private final Path folder = TestServices.newFolder();
  private final TestConsul agent = TestServices.newConsul();
  private final URI consul = agent.address();
  private final StockNomad nomad = new StockNomad(consul);
  private final RolesApart cluster = RolesApart.using(consul);
  private final Map<String, String> files = new TreeMap<>();
  private String token = "";

  @BeforeAll
  void start() {
    String join = UUID.randomUUID().toString();
    String key = Base64.getEncoder().encodeToString(new byte[32]);
    cluster
        .withVariable("STEPPE_ACL_ENABLED", "true")
        .withVariable("STEPPE_ACL_JOINTOKEN", join)
        .withVariable("STEPPE_VARIABLES_KEYFILE", InProcessCli.save(folder, "key", key))
        .withAgentVariable("STEPPE_AGENT_JOINTOKEN", join)
        .withAgentVariable("STEPPE_AGENT_DOCKER_ENABLED", "false")
        .withAgentVariable("STEPPE_AGENT_PODMAN_ENABLED", "false")
        .withAgentVariable("STEPPE_AGENT_MEMORYMB", "2000");
    Program node = cluster.launchAgent("steppe-1", true);
    cluster.startServer();
    token = cluster.put("/v1/acl/bootstrap", Map.of()).path("SecretID").asString();
    cluster.signIn(token);
    nomad.awaitReady();
    fillNomad();
    node.awaitOutput("The node is ready");
  }

  @AfterAll
  void stop() {
    nomad.close();
    cluster.close();
    agent.close();
  }

  /** One story, since each part begins where the last has left the two clusters. */
  @Test
  void aClusterMovesOver() throws IOException {
    thePlanNamesWhatCannotRunAndWhatDoesNotFitTogether();
    applyingStartsNothingAndKeepsWhatWasChangedHere();
    assertThat(nomad.requests()).allMatch(request -> request.method().equals("GET"));

    try (var traefik = new Traefik(consul)) {
      for (String job : List.of("store", "picky")) {
        traefik.awaitAnswer("/" + job, "hello from nomad-1");
        traefik.keepRequesting("/" + job);
      }
      aServiceMovesThoughTheCommandIsKilled();
      traefik.awaitAnswer("/store", "hello from steppe-1");
      aServiceThatFailsHereStillServesFromNomad();
      assertThat(traefik.answer("/picky")).isEqualTo("hello from nomad-1");
      aJobThatNeedsApprovalHereIsNotStoppedInNomad();
      aJobThatMustRunAloneIsStartedAgainInNomad();
      assertThat(handOver("daemon").succeeds())
          .containsSubsequence("is static", "in Nomad.", "on Steppe.", "has been handed over.");
      aPeriodicJobMovesWithNoLaunchDoubled();
      assertThat(traefik.sent()).isPositive();
      assertThat(traefik.failures()).isEmpty();
    }

    assertThat(importing("-apply").succeeds()).contains("It has moved.", "No changes.");
    for (String job : List.of("store", "daemon", "tick")) {
      assertThat(steppe("job", "plan", files.get(job)).succeeds())
          .containsIgnoringCase("no changes");
      SubmissionView source =
          api(job).jobs().submission(job, here(job).path("Version").asLong()).get();
      assertThat(source.source()).isEqualTo(Files.readString(Path.of(files.get(job))));
      assertThat(source.variables()).isEmpty();
      assertThat(there(job, "").path("Stop").asBoolean()).isTrue();
    }
    assertThat(nomad.requests()).noneMatch(request -> request.token().equals(token));
  }

  @Test
  void neitherClusterGetsTheOthersToken() {
    String steppe = cluster.address().toString();
    assertThat(
            InProcessCli.offline(
                    "import", "-from", steppe, "-address", nomad.front(), "-token", token)
                .exits(1))
        .contains("is not Steppe");
    assertThat(nomad.requests().getLast().token()).isEmpty();
    assertThat(steppe("import", "-from", steppe, "-from-token", nomad.token()).exits(1))
        .contains("does not answer as Nomad does");
    var forNomad = Map.of("NOMAD_ADDR", nomad.front(), "NOMAD_TOKEN", nomad.token());
    assertThat(
            Program.steppe(forNomad, List.of("import", "-from", nomad.front(), "-address", steppe))
                .result()
                .exits(1))
        .contains("NOMAD_TOKEN was not sent");
  }

  private void thePlanNamesWhatCannotRunAndWhatDoesNotFitTogether() {
    String plan = importing().exits(2);

    assertThat(plan.replaceAll(" +", " "))
        .contains(
            "new node pool gpu",
            "same namespace default",
            "new namespace shop",
            "new policy deploy",
            "new role deployers",
            "new variable nomad/jobs in shop",
            "new job store in shop",
            "cannot job machine in default",
            "qemu",
            "It will stop in Nomad first: it is periodic.",
            "1 token:",
            "Job \"big-2\" in default has no room for 1 instance")
        .doesNotContain("Job \"big-1\"", "periodic-", SECRET, nomad.token());
    assertThat(cluster.get("/v1/namespaces")).hasSize(1);
    for (String job : List.of("machine", "big-1", "big-2")) {
      nomad.cli("job", "stop", "-purge", "-detach", job).succeeds();
    }
  }

  private void applyingStartsNothingAndKeepsWhatWasChangedHere() {
    assertThat(importing("-apply").succeeds()).contains("started no job").doesNotContain(SECRET);
    assertThat(cluster.get("/v1/allocations?namespace=*")).isEmpty();
    assertThat(cluster.get("/v1/jobs?namespace=*"))
        .hasSize(5)
        .allMatch(job -> job.path("Stop").asBoolean());
    assertThat(cluster.get("/v1/acl/role/name/deployers").at("/Policies/0/Name").asString())
        .isEqualTo("deploy");
    assertThat(cluster.get("/v1/acl/policy/bound").at("/JobACL/JobID").asString())
        .isEqualTo("store");
    JsonNode audit = cluster.get("/v1/steppe/audit?namespace=*");
    assertThat(importing("-apply").succeeds()).contains("No changes.");
    assertThat(cluster.get("/v1/steppe/audit?namespace=*")).isEqualTo(audit);

    String variable = "/v1/var/db";
    cluster.put(variable, Map.of("Items", Map.of("password", "rotated-here")));
    assertThat(importing("-apply").exits(2))
        .containsPattern("differs +variable +db")
        .doesNotContain(SECRET, "rotated-here");
    assertThat(cluster.get(variable).at("/Items/password").asString()).isEqualTo("rotated-here");
    importing("-apply", "-overwrite").succeeds();
    assertThat(cluster.get(variable).at("/Items/password").asString()).isEqualTo(SECRET);
  }

  private void aServiceMovesThoughTheCommandIsKilled() {
    try (var store = new ConsulWatcher(consul, "store")) {
      killed("DELETE", false, "store");
      assertThat(store.awaitPassing(2)).anyMatch(each -> each.id().startsWith("_nomad"));
      assertThat(importing("-apply", "-overwrite").succeeds()).contains("hand-over is unfinished");
      killed("DELETE", true, "store");
      assertThat(handOver("store").succeeds()).contains("Going on", "has been handed over.");
      assertThat(handOver("store").succeeds()).contains("handed over already");

      assertThat(store.awaitPassing(1)).allMatch(each -> each.id().startsWith("_steppe"));
      assertThat(store.history()).allMatch(state -> !state.passing().isEmpty());
      assertThat(api("store").jobs().allocations("store").get()).hasSize(1);
    }
  }

  private void aServiceThatFailsHereStillServesFromNomad() {
    assertThat(handOver("picky").exits(1))
        .contains("is unhealthy", "-namespace=shop", "Nomad still runs it.");

    assertThat(there("picky", "").path("Version").asLong()).isZero();
    assertThat(here("picky").path("Stop").asBoolean()).isTrue();
    try (var picky = new ConsulWatcher(consul, "picky")) {
      assertThat(picky.awaitPassing(1)).allMatch(each -> each.id().startsWith("_nomad"));
    }
  }

  private void aJobThatNeedsApprovalHereIsNotStoppedInNomad() {
    steppe("namespace", "apply", "-meta", "steppe_approval=required", "shop").succeeds();
    assertThat(fromNomad(with(handOverOf("picky"), List.of("-stop-first"))).exits(1))
        .contains("requires approval", "Nothing was changed.");
    assertThat(there("picky", "").path("Version").asLong()).isZero();
    steppe("namespace", "apply", "-meta", "steppe_approval=", "shop").succeeds();
  }

  private void aJobThatMustRunAloneIsStartedAgainInNomad() {
    killed("PUT", false, "single", "-stop-first");
    assertThat(there("single", "").path("Stop").asBoolean()).isTrue();
    assertThat(here("single").path("Stop").asBoolean()).isTrue();

    assertThat(handOver("single").exits(1)).contains("Started \"single\" in Nomad again.");
    eventually()
        .until(
            () -> lines("single"),
            List.of("nomad-1", "ended", "steppe-1", "steppe-1", "nomad-1")::equals);
  }

  private void aPeriodicJobMovesWithNoLaunchDoubled() {
    killed("DELETE", true, "tick");
    handOver("tick").succeeds();

    eventually().until(() -> lines("tick").stream().anyMatch(it -> it.startsWith("steppe-1")));
    assertThat(lines("tick")).anyMatch(it -> it.startsWith("nomad-1"));
    assertThat(lines("tick").stream().map(it -> it.split(" ", 2)[1])).doesNotHaveDuplicates();
  }

  /** Kills a hand-over at its first such request to Nomad, before or after Nomad gets it. */
  private void killed(String method, boolean received, String job, String... flags) {
    var command = new CompletableFuture<Program>();
    Consumer<StockNomad.Request> kill =
        request -> {
          if (request.method().equals(method)) {
            command.join().kill();
            throw new IllegalStateException("cut");
          }
        };
    nomad.intercept(received ? _ -> {} : kill, received ? kill : _ -> {});
    command.complete(
        Program.steppe(
            Map.of(
                "NOMAD_ADDR", cluster.address().toString(),
                "NOMAD_TOKEN", token,
                "STEPPE_FROM_TOKEN", nomad.token()),
            with(handOverOf(job), with(List.of("-from", nomad.front()), List.of(flags)))));
    command.join().result().exits(137);
    nomad.intercept(_ -> {}, _ -> {});
  }

  private void fillNomad() {
    nomad.put("node/pool/gpu", Map.of("Name", "gpu", "Description", "Has cards"));
    nomad.put("namespace/shop", Map.of("Name", "shop", "Meta", Map.of("owner", "sales")));
    nomad.put(
        "acl/policy/deploy",
        Map.of("Name", "deploy", "Rules", "namespace \"shop\" { policy = \"write\" }"));
    nomad.put(
        "acl/policy/bound",
        Map.of(
            "Name",
            "bound",
            "Rules",
            "node { policy = \"read\" }",
            "JobACL",
            Map.of("Namespace", "shop", "JobID", "store")));
    nomad.put(
        "acl/role", Map.of("Name", "deployers", "Policies", List.of(Map.of("Name", "deploy"))));
    // Variables can be written once Nomad has made its first key.
    eventually().until(() -> !nomad.get("operator/keyring/keys").isEmpty());
    nomad.put("var/db", Map.of("Items", Map.of("password", SECRET)));
    nomad.put("var/nomad/jobs?namespace=shop", Map.of("Items", Map.of("greeting", "hello")));

    run("store", web("store"));
    run("picky", web("picky"), "-var=works_on=" + StockNomad.NODE);
    String port =
        "network {\nport \"own\" { static = %d }\n}\nrestart {".formatted(TestServices.freePort());
    run(
        "daemon",
        shell("daemon", "type = \"system\"", "exec sleep 3600").replace("restart {", port));
    run(
        "single",
        shell(
            "single",
            "",
            "trap 'sleep 1; echo ended >>$LOG; exit' INT; echo $NODE >>$LOG; [ $NODE = nomad-1 ] || exit 1; sleep 3600 & wait"));
    run(
        "tick",
        shell(
            "tick",
            "type = \"batch\"\nperiodic {\ncrons = [\"*/5 * * * * * *\"]\nprohibit_overlap = true\n}",
            "echo $NODE $NOMAD_JOB_ID >>$LOG"));
    // Each of the two would fit on Steppe's node alone.
    for (String job : List.of("big-1", "big-2")) {
      run(
          job,
          shell(job, "priority = 1", "exec sleep 3600").replace("memory = 16", "memory = 1200"));
    }
    run("machine", shell("machine", "", "").replace("raw_exec", "qemu"));
    for (String job : List.of("store", "picky", "daemon", "single")) {
      eventually()
          .until(() -> there(job, "/deployment").path("Status").asString("").equals("successful"));
    }
    eventually().until(() -> !lines("tick").isEmpty());
  }

  private static String web(String name) {
    return JobTemplate.fill("/e2e/moving-web.nomad.hcl", Map.of("NAME", name));
  }

  private String shell(String name, String jobLines, String script) {
    return """
    job "%s" {
      %s
      group "app" {
        %s
        restart {
          attempts = 0
          mode     = "fail"
        }
        task "main" {
          driver      = "raw_exec"
          kill_signal = "SIGINT"
          kill_timeout = "30s"
          config {
            command = "/bin/sh"
            args    = ["-c", "%s"]
          }
          env {
            NODE        = "${node.unique.name}"
            LOG         = "%s"
            DB_PASSWORD = "%s"
          }
          resources {
            cpu    = 10
            memory = 16
          }
        }
      }
    }
    """
        .formatted(
            name,
            jobLines,
            jobLines.contains("batch") ? "" : "update { min_healthy_time = \"2s\" }",
            script,
            folder.resolve(name),
            SECRET);
  }

  private void run(String job, String text, String... flags) {
    files.put(job, cluster.jobFile(text));
    var arguments =
        with(with(List.of("job", "run", "-detach"), List.of(flags)), List.of(files.get(job)));
    nomad.cli(arguments.toArray(String[]::new)).succeeds();
  }

  private Program.Result importing(String... flags) {
    return fromNomad(with(List.of("import"), List.of(flags)));
  }

  private Program.Result handOver(String job) {
    return fromNomad(handOverOf(job));
  }

  private static List<String> handOverOf(String job) {
    // However late a failure is reported, it comes within the hour.
    String settle = Set.of("picky", "single").contains(job) ? "-settle=1h" : "-settle=1s";
    return List.of("import", "job", job, "-namespace", namespace(job), settle);
  }

  private Program.Result fromNomad(List<String> arguments) {
    return steppe(
        with(arguments, List.of("-from", nomad.front(), "-from-token", nomad.token()))
            .toArray(String[]::new));
  }

  private Program.Result steppe(String... arguments) {
    return InProcessCli.steppe(
        cluster, with(List.of(arguments), List.of("-token", token)).toArray(String[]::new));
  }

  private SteppeClient api(String job) {
    return cluster.api().in(namespace(job));
  }

  private JsonNode here(String job) {
    return api(job).jobs().info(job).get().json();
  }

  private JsonNode there(String job, String ending) {
    return nomad.get("job/" + job + ending + "?namespace=" + namespace(job));
  }

  private static String namespace(String job) {
    return Set.of("store", "picky").contains(job) ? "shop" : "default";
  }

  private List<String> lines(String job) {
    try {
      Path log = folder.resolve(job);
      return Files.exists(log) ? Files.readAllLines(log) : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> with(List<String> first, List<String> more) {
    return Stream.concat(first.stream(), more.stream()).toList();
  }
}
