package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.e2e.harness.Cli;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.allocation.AllocationView;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Commands, files and usage of a running task, through the server. */
class InsideTasksTest {
  private static final DevMode CLUSTER = DevMode.shared();
  private static String allocation;
  private static String node;

  @BeforeAll
  static void run() {
    String file =
        CLUSTER.jobFile(
            """
            job "inside" {
              update { min_healthy_time = "100ms" }
              task "main" {
                action "note" {
                  command = "/bin/sh"
                  args    = ["-c", "cat local/note; echo \\"$1\\"; exit 4", "sh", "a, b"]
                }
                scaling "mem" {
                  max = 500
                  policy { cooldown = "1m" }
                }
                driver = "raw_exec"
                config {
                  command = "/bin/sh"
                  args    = ["-c", "echo hello >local/note; exec sleep 600"]
                }
              }
            }
            """);
    CLUSTER.nomad("job", "run", file).succeeds();
    AllocationView running =
        eventually()
            .until(() -> CLUSTER.allocations("inside", "running"), found -> !found.isEmpty())
            .getFirst();
    allocation = running.id();
    node = running.nodeId();
  }

  @AfterAll
  static void stop() {
    CLUSTER.nomad("job", "stop", "-purge", "-yes", "-detach", "inside").succeeds();
  }

  @ParameterizedTest
  @EnumSource
  void aCommandGetsItsArgumentsAndGivesItsOutputsAndCode(Cli cli) {
    String script = "cat; cat local/note; echo \"$@\"; echo oops >&2; exit 5";

    Program.Result result =
        cli.run(CLUSTER, "alloc", "exec", allocation, "sh", "-c", script, "sh", "--task", "a, b");

    assertThat(result).isEqualTo(new Program.Result(5, "hello\n--task a, b\n", "oops\n"));
    assertThat(cli.run(CLUSTER, "alloc", "exec", allocation, "nope").exits(1))
        .contains("\"nope\" was not found");
  }

  @ParameterizedTest
  @EnumSource
  void onATerminalACommandHasOneOfTheSameSize(Cli cli) {
    String inside =
        "until test \"$(stty size)\" = \"33 101\"; do sleep 0.1; done; echo sized; exit 6";
    String line =
        "stty rows 33 cols 101; %s alloc exec %s sh -c '%s'; echo code $?; stty -a"
            .formatted(program(cli), allocation, inside);

    // A pipe that stays open, since the end of its input would be typed into the terminal.
    String shown = shell("mkfifo in; script -qec \"$0\" /dev/null 0<>in", line);

    assertThat(shown).contains("sized", "code 6", " icanon ");
  }

  @Test
  void outputThatIsNoLongerReadEndsQuietlyAndAFullDiskDoesNot() {
    String script =
        """
        eval "$0 alloc exec $1 sh -c 'seq 300000 | tee -a ../alloc/logs/main.stdout.0'" >/dev/null
        for command in "exec $1 yes 1" "logs -f $1" "fs $1 alloc/logs/main.stdout.0"; do
          eval "$0 alloc $command" 2>>errors | head -1
        done
        cat errors
        eval "$0 alloc logs $1" 2>&1 >/dev/full || true
        """;

    assertThat(shell(script.replace("$1", allocation), program(Cli.STEPPE)))
        .isEqualTo("1\n1\n1\nError: Cannot write the output: No space left on device\n");
  }

  @Test
  void megabytesPassBothWaysUnchanged() {
    String shown =
        shell(
            "head -c 3000000 /dev/urandom >sent; eval \"$0\" <sent >back; cmp sent back && echo same",
            program(Cli.STEPPE) + " alloc exec " + allocation + " cat");

    assertThat(shown).isEqualTo("same\n");
  }

  @Test
  void aPageOfAnotherSiteCannotOpenTheWebSocket() {
    var uri =
        URI.create(
            "ws://%s/v1/client/allocation/%s/exec?task=main&command=%%5B%%22true%%22%%5D"
                .formatted(CLUSTER.address().getAuthority(), allocation));
    try (HttpClient http = HttpClient.newHttpClient()) {
      assertThatThrownBy(() ->
              http.newWebSocketBuilder()
                  .header("Origin", "https://other.example")
                  .buildAsync(uri, new WebSocket.Listener() {})
                  .join())
          .cause()
          .isInstanceOfSatisfying(
              WebSocketHandshakeException.class,
              refused -> assertThat(refused.getResponse().statusCode()).isEqualTo(403));
    }
  }

  @ParameterizedTest
  @EnumSource
  void anActionRunsItsCommand(Cli cli) {
    assertThat(
            cli.run(
                CLUSTER, "job", "action", "-job", "inside", "-group", "main", "-task", "main",
                "note"))
        .isEqualTo(new Program.Result(4, "hello\na, b\n", ""));
    assertThat(
            cli.run(
                    CLUSTER,
                    "job",
                    "action",
                    "-job",
                    "inside",
                    "-alloc",
                    allocation,
                    "-task",
                    "main",
                    "nope")
                .exits(1))
        .contains("action \"nope\"");
  }

  @ParameterizedTest
  @EnumSource
  void aTasksScalingPolicyIsListedAndShown(Cli cli) {
    String id =
        CLUSTER.get("/v1/scaling/policies?job=inside").get(0).path("ID").asString().substring(0, 8);
    assertThat(cli.run(CLUSTER, "scaling", "policy", "list", "-job", "inside").succeeds())
        .contains(id, "vertical_mem", "Job:inside,Group:main,Task:main");
    assertThat(cli.run(CLUSTER, "scaling", "policy", "info", id).succeeds())
        .contains("500", "cooldown");
  }

  @Test
  void filesAreListedAndPrinted() {
    assertThat(CLUSTER.steppe("alloc", "fs", "-job", "inside", "main").succeeds())
        .contains("local/", "tmp/");
    assertThat(CLUSTER.steppe("alloc", "fs", allocation, "main/local/note").succeeds())
        .isEqualTo("hello\n");
  }

  @Test
  void theStockCliShowsWhatATaskAndItsNodeUse() {
    assertThat(CLUSTER.nomad("alloc", "status", "-stats", allocation).succeeds())
        .containsPattern("\\d+/100 MHz +[1-9][\\d.]* [KM]iB/300 MiB")
        .contains("Memory Stats", "CPU Stats");
    assertThat(CLUSTER.nomad("node", "status", "-stats", node).succeeds())
        .containsPattern(
            "Host Resource Utilization\\s+CPU +Memory +Disk\\s+\\d+/\\d+ MHz +[1-9].*iB/.*iB +[1-9].*iB/")
        .doesNotContainIgnoringCase("error");
  }

  private static String program(Cli cli) {
    return cli.command().stream().map(word -> "'" + word + "'").collect(joining(" "));
  }

  private static String shell(String script, String argument) {
    String inFolder = "cd '%s'; %s".formatted(TestServices.newFolder(), script);
    return Program.start(
            List.of("sh", "-c", inFolder, argument),
            Map.of("NOMAD_ADDR", CLUSTER.address().toString(), "SHELL", "/bin/sh"))
        .result()
        .succeeds();
  }
}
