package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.dev.process.Programs;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.e2e.harness.SmallDisk;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.allocation.AllocationView;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A node's full disk, and what monitoring sees of the roles. */
@Tag("slow")
@SecondLane
class NodeHealthTest {
  private static final Path RULES = Path.of("../deploy/prometheus/alerts.yml");
  private static final Pattern METRIC = Pattern.compile("(steppe_\\w+)(?:\\{(\\w+=\"\\w+\")})?");
  private static final int MEGABYTE = 1024 * 1024;
  private static final int AGENT_PORT = TestServices.freePort();

  private final RolesApart cluster = RolesApart.using(RolesApart.sharedConsul().address());

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aFullDiskIsNamedTakesNoWorkRepeatsNothingStopsNothingAndHeals() throws IOException {
    Path outside = TestServices.newFolder();
    try (var disk = SmallDisk.mount(cluster.dataFolder("small"), 32)) {
      // A slow restart of the agent must not count as a lost node.
      cluster.withVariable("STEPPE_NODES_HEARTBEATTTL", "10m").startServer();
      Program agent = startAgent("small");
      run(InProcessCli.sleeper("steady", "1", ""));
      run(
          batch(
              "once",
              "echo ran >>%s/runs; until rm %1$s/end; do sleep 0.2; done".formatted(outside)));
      run(batch("done", "head -c 500000 /dev/zero >local/result"));
      Path finished =
          cluster
              .dataFolder("small")
              .resolve("alloc/" + await("done", "complete", 1).getFirst().id());
      await("once", "running", 1);
      List<AllocationView> steady = await("steady", "running", 2);

      assertThat(finished).exists();
      disk.fillUpTo(2 * MEGABYTE);
      eventually().until(() -> !Files.exists(finished));
      assertThat(monitor(AGENT_PORT, "health/readiness").statusCode())
          .as("low is not full")
          .isEqualTo(200);

      agent.kill();
      disk.fill();
      Files.createFile(outside.resolve("end"));
      eventually().until(() -> !Files.exists(outside.resolve("end")));
      agent = startAgent("small");

      await("once", "complete", 1);
      assertThat(steppe("node", "status").succeeds())
          .contains("small: It takes no new work: its disk is full");
      assertThat(steppe("job", "plan", cluster.jobFile(batch("later", "true"))).exits(2))
          .contains("its disk is full");
      assertThat(monitor(AGENT_PORT, "health/readiness"))
          .matches(
              answer -> answer.statusCode() == 503 && answer.body().contains("its disk is full"));
      assertThat(monitor(AGENT_PORT, "prometheus").body()).contains("steppe_agent_disk_full 1");
      var _ = steppe("job", "run", "-detach", cluster.jobFile(batch("later", "true")));
      assertThat(cluster.api().jobs().allocations("later").get()).isEmpty();

      disk.free();

      await("later", "complete", 1);
      assertThat(steppe("node", "status").succeeds()).doesNotContain("disk");
      assertThat(outside.resolve("runs")).hasContent("ran");
      assertThat(cluster.allocations("steady", "running"))
          .allMatch(each -> each.taskStates().get("main").restarts() == 0)
          .extracting(each -> each.taskStates().get("main").startedAt())
          .containsExactlyInAnyOrderElementsOf(
              steady.stream().map(each -> each.taskStates().get("main").startedAt()).toList());
      assertThat(
              cluster
                  .dataFolder("small")
                  .resolve(
                      "state/allocations/%s/allocation.json"
                          .formatted(cluster.allocations("once", "complete").getFirst().id())))
          .as("the record that the disk refused")
          .content()
          .contains("Exit Code: 0");
      assertServesWhatTheAlertsName();
      agent.kill();
    }
  }

  @Test
  void theAlertRulesPassPromtool() {
    Optional<Path> promtool = Programs.find("promtool", Programs.path());
    assumeTrue(promtool.isPresent() || "true".equals(System.getenv("CI")), "no promtool");
    String program = promtool.orElseThrow().toString();

    Program.start(List.of(program, "check", "rules", RULES.toString()), Map.of())
        .result()
        .succeeds();
    Program.start(
            List.of(program, "test", "rules", RULES.resolveSibling("alerts-test.yml").toString()),
            Map.of())
        .result()
        .succeeds();
  }

  private void assertServesWhatTheAlertsName() throws IOException {
    int workerPort = TestServices.freePort();
    cluster.withVariable("STEPPE_MONITOR_PORT", "" + workerPort).startSync();
    eventually().until(() -> monitor(workerPort, "health/readiness").statusCode() == 200);
    List<String> served =
        Stream.of(cluster.address().getPort(), AGENT_PORT, workerPort)
            .peek(port -> assertThat(monitor(port, "health/liveness").statusCode()).isEqualTo(200))
            .flatMap(port -> monitor(port, "prometheus").body().lines())
            .toList();

    assertThat(METRIC.matcher(Files.readString(RULES)).results())
        .isNotEmpty()
        .allSatisfy(named ->
            assertThat(served)
                .as(named.group())
                .anyMatch(line ->
                    line.matches(named.group(1) + "[ {].*")
                        && (named.group(2) == null || line.contains(named.group(2)))));
  }

  private Program startAgent(String name) {
    return cluster
        .withAgentVariable("STEPPE_MONITOR_PORT", "" + AGENT_PORT)
        .withAgentVariable("STEPPE_AGENT_DISKMB", "10000")
        .startAgent(name);
  }

  private static HttpResponse<String> monitor(int port, String path) {
    return Http.send(
        HttpRequest.newBuilder(
            URI.create("http://127.0.0.1:%d/actuator/%s".formatted(port, path))));
  }

  private Program.Result steppe(String... arguments) {
    return InProcessCli.offline(
        Stream.concat(Stream.of(arguments), Stream.of("-address=" + cluster.address()))
            .toArray(String[]::new));
  }

  private void run(String job) {
    steppe("job", "run", "-detach", cluster.jobFile(job)).succeeds();
  }

  private List<AllocationView> await(String job, String status, int count) {
    return eventually()
        .until(
            () -> cluster.api().jobs().allocations(job).get(),
            found ->
                found.size() == count
                    && found.stream().allMatch(each -> each.clientStatus().equals(status)));
  }

  private static String batch(String name, String script) {
    return """
    job "%s" {
      type = "batch"
      task "main" {
        driver = "raw_exec"
        config {
          command = "/bin/sh"
          args    = ["-c", "%s"]
        }
      }
    }
    """
        .formatted(name, script);
  }
}
