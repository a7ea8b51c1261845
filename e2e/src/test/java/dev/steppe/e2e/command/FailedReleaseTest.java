package dev.steppe.e2e.command;

import static dev.steppe.e2e.harness.InProcessCli.steppe;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestEngine;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import tools.jackson.databind.JsonNode;

/** What a user is told when a release goes wrong. */
class FailedReleaseTest {
  private static final String SLEEP = raw("exec sleep 3600");
  private static final String NEVER_RESTART = "restart {\n attempts = 0\n mode = \"fail\"\n }\n";
  private static final Pattern NEXT = Pattern.compile("Next: steppe (alloc status .*)");

  /** A release with these lines in its group and its task, and the words that name its fault. */
  private record Fault(String name, String group, String task, List<String> cause) {
    Fault(String name, String group, String task, String... cause) {
      this(name, group, task, List.of(cause));
    }
  }

  private final DevMode cluster = DevMode.shared();
  private final String namespace = "ns-" + UUID.randomUUID().toString().substring(0, 8);
  private final List<String> jobs = new CopyOnWriteArrayList<>();
  private final AtomicBoolean exhausted = new AtomicBoolean(true);
  private HttpServer app;

  @BeforeEach
  void startTheAppThatChecksReach() throws IOException {
    cluster.api().cluster().applyNamespace(namespace, "", Map.of());
    app =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), TestServices.freePort()), 0);
    app.createContext(
        "/",
        exchange -> {
          byte[] body = "db pool exhausted".getBytes(StandardCharsets.UTF_8);
          exchange.sendResponseHeaders(exhausted.get() ? 500 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    app.start();
  }

  @AfterEach
  void cleanUp() {
    app.stop(0);
    jobs.forEach(job -> cluster.api().in(namespace).jobs().stop(job, true, true));
    cluster.api().cluster().deleteNamespace(namespace);
  }

  @Test
  void theOutputOfRunNamesTheCauseAndTheAllocationStillDoesAfterTheRevert() throws Exception {
    int port = app.getAddress().getPort();
    String sick = "500";
    explains(
        List.of(
            new Fault(
                "consul-check",
                checked("consul", ""),
                SLEEP + "env { HARMLESS = 1 }",
                "Check \"ready\"",
                "is critical",
                sick,
                "db pool exhausted"),
            new Fault(
                "own-check",
                checked("nomad", ""),
                SLEEP,
                "Check \"ready\"",
                sick,
                "db pool exhausted"),
            new Fault(
                "check-restart",
                NEVER_RESTART + checked("nomad", "check_restart { limit = 2 }"),
                SLEEP,
                "Check \"ready\" is unhealthy",
                "db pool exhausted"),
            new Fault(
                "script",
                checked(
                        "consul",
                        "task = \"main\"\ncommand = \"/bin/sh\"\nargs = [\"-c\", \"echo refused $API_TOKEN; exit 2\"]")
                    .replace("\"http\"", "\"script\"")
                    .replace("path     = \"/db\"", ""),
                SLEEP + "env { API_TOKEN = \"hunter2\" }",
                "refused ${API_TOKEN}"),
            new Fault(
                "exit",
                NEVER_RESTART,
                raw("echo no config for $API_TOKEN >&2; exit 3")
                    + "env { API_TOKEN = \"hunter2\" }",
                "exited with code 3",
                "stderr: no config for ${API_TOKEN}"),
            new Fault(
                "crash-loop",
                "restart {\n attempts = 100\n delay = \"2s\"\n }",
                raw("echo out of luck; exit 4"),
                "exited with code 4",
                "stdout: out of luck"),
            new Fault(
                "port", NEVER_RESTART, raw("exec jwebserver -p " + port), "Address already in use"),
            new Fault(
                "command",
                "",
                SLEEP.replace("/bin/sh", "/no/such/program"),
                "could not start",
                "/no/such/program"),
            new Fault(
                "artifact",
                NEVER_RESTART,
                SLEEP + "artifact { source = \"http://127.0.0.1:%d/db\" }".formatted(port),
                "could not start",
                sick),
            new Fault(
                "template",
                "",
                SLEEP + template("{{ parseInt (env `NOMAD_DC`) }}"),
                "could not start",
                "local/app.conf",
                "parseInt"),
            new Fault(
                "variable",
                "",
                SLEEP + template("{{ with nomadVar `nomad/jobs/variable` }}{{ .x }}{{ end }}"),
                "Missing",
                "nomad/jobs/variable"),
            new Fault(
                "key", "", SLEEP + template("{{ key `no/such/key` }}"), "Missing", "no/such/key")));

    assertThat(inNamespace("doctor").succeeds()).contains("No problems.");
  }

  @Test
  @Tag("docker")
  @EnabledIf("dev.steppe.testing.TestEngine#isThere")
  void soDoesItForContainers() throws Exception {
    String container =
        "driver = \"docker\"\n config {\n image = \"%s\"\n command = \"dd\"\n args = [\"if=/dev/zero\", \"of=/dev/null\", \"bs=200M\"]\n }\n";
    explains(
        List.of(
            new Fault(
                "image",
                NEVER_RESTART,
                container.formatted(TestEngine.IMAGE + "-missing"),
                "could not start",
                TestEngine.IMAGE + "-missing"),
            new Fault(
                "memory",
                NEVER_RESTART,
                container.formatted(TestEngine.IMAGE),
                "went over its memory limit")));
  }

  @Test
  void aReleaseThatFitsNowhereSaysWhy() {
    run("fat", "", SLEEP).succeeds();

    String output =
        steppe(
                "job",
                "run",
                cluster.jobFile(
                    job(
                            "fat",
                            "",
                            SLEEP,
                            "min_healthy_time = \"100ms\"\nhealthy_deadline = \"1s\"\nprogress_deadline = \"6s\"")
                        .replace("memory = 32", "memory = 900000")))
            .exits(1);

    assertThat(output).containsSubsequence("failed: ", "found no node", "run out of: memory");
  }

  @Test
  void doctorAndJobStatusNameACheckThatFailsLater() {
    exhausted.set(false);
    run("later", checked("consul", ""), SLEEP).succeeds();
    assertThat(inNamespace("doctor").succeeds()).contains("No problems.");

    exhausted.set(true);
    eventually()
        .untilAsserted(() ->
            assertThat(steppe("doctor").exits(2))
                .contains(
                    "failing check: later.app[0]",
                    "in namespace " + namespace,
                    "db pool exhausted"));
    assertThat(inNamespace("job", "status", "later").succeeds())
        .contains("Problems", "db pool exhausted");

    exhausted.set(false);
    eventually().untilAsserted(() -> inNamespace("doctor", "later").succeeds());
  }

  @Test
  void aRestartThatTheNodeRefusesIsNotAuditedAsDone() {
    run("kept", "", SLEEP).succeeds();
    String allocation =
        cluster.api().in(namespace).jobs().allocations("kept").get().getFirst().id();

    inNamespace("alloc", "restart", "-task=nope", allocation).exits(1);

    assertThat(
            cluster
                .get("/v1/steppe/audit?subject=" + allocation)
                .valueStream()
                .map(JsonNode::toString))
        .singleElement()
        .asString()
        .contains("restart-failed", "nope");
  }

  /** All at once, since some wait out a deadline. */
  private void explains(List<Fault> faults) throws Exception {
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<?> each :
          faults.stream().map(fault -> threads.submit(() -> explains(fault))).toList()) {
        each.get();
      }
    }
  }

  private void explains(Fault fault) {
    run(fault.name(), "", SLEEP).succeeds();
    String deadlines =
        "progress_deadline = \"0s\"\n"
            + (fault.group().contains(NEVER_RESTART)
                ? "min_healthy_time = \"4m\""
                : "min_healthy_time = \"12s\"\nhealthy_deadline = \"15s\"");

    String output =
        steppe(
                "job",
                "run",
                cluster.jobFile(job(fault.name(), fault.group(), fault.task(), deadlines)))
            .exits(1);

    assertThat(output)
        .as(fault.name())
        .contains("failed: ", "of version 2", "successful")
        .doesNotContain("hunter2");
    assertThat(output.substring(output.indexOf("failed: ")))
        .as(fault.name())
        .contains(fault.cause());
    String[] hint = NEXT.matcher(output).results().findFirst().orElseThrow().group(1).split(" ");
    assertThat(InProcessCli.offline(hint).succeeds())
        .as(fault.name())
        .contains(fault.cause())
        .doesNotContain("the job changed: env");
    assertThat(cluster.nomad(hint).succeeds())
        .as(fault.name())
        .contains("Alloc Unhealthy")
        .contains(fault.cause());
  }

  private Program.Result run(String name, String group, String task) {
    jobs.add(name);
    return steppe(
        "job", "run", cluster.jobFile(job(name, group, task, "min_healthy_time = \"100ms\"")));
  }

  private Program.Result inNamespace(String... arguments) {
    return steppe(
        Stream.concat(Stream.of(arguments), Stream.of("-namespace=" + namespace))
            .toArray(String[]::new));
  }

  private String job(String name, String group, String task, String update) {
    return """
    job "%s" {
      namespace = "%s"
      group "app" {
        update {
          auto_revert = true
          %s
        }
        %s
        task "main" {
          %s
          resources {
            cpu    = 10
            memory = 32
          }
        }
      }
    }
    """
        .formatted(name, namespace, update, group, task);
  }

  private String checked(String provider, String more) {
    return """
    service {
      name     = "%s-${NOMAD_JOB_NAME}"
      provider = "%s"
      address  = "127.0.0.1"
      port     = "%d"
      check {
        name     = "ready"
        type     = "http"
        path     = "/db"
        interval = "1s"
        timeout  = "30s"
        %s
      }
    }
    """
        .formatted(namespace, provider, app.getAddress().getPort(), more);
  }

  private static String raw(String script) {
    return "driver = \"raw_exec\"\n config {\n command = \"/bin/sh\"\n args = [\"-c\", \"%s\"]\n }\n"
        .formatted(script);
  }

  private static String template(String data) {
    return "template {\n destination = \"local/app.conf\"\n data = \"%s\"\n }".formatted(data);
  }
}
