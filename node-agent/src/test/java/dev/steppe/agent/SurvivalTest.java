package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.SERVE;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.isAlive;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static dev.steppe.core.cluster.Report.Status.PENDING;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SurvivalTest {
  private static final String UNTIL_TOLD =
      "echo $$; until test -f go; do sleep 0.05; done; echo last words; exit 7";
  private static final String NO_RESTART = block("restart", "attempts = 0");

  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void tasksOutliveKill9AndAreAdoptedWithTheirExitCodes() throws Exception {
    Process agent =
        node.startAgentProcess(
            Map.of(
                "CONSUL_HTTP_TOKEN",
                "s3cret",
                "SPRING_DATASOURCE_PASSWORD",
                "s3cret",
                "STEPPE_AGENT_INHERITENV",
                "SHARED",
                "SHARED",
                "yes"));
    var service = node.run(task("t", SERVE, "kill_timeout = \"10m\"")).await(RUNNING);
    var endsMeanwhile = node.runBatch(task("t", UNTIL_TOLD, NO_RESTART)).await(RUNNING);
    var endsLater = node.runBatch(task("t", UNTIL_TOLD, NO_RESTART)).await(RUNNING);
    var printer =
        node.runBatch(task("t", "env; echo grüße", block("env", "PLACE = 'Köln'"))).await(COMPLETE);
    assertThat(printer.output("t"))
        .contains("SHARED=yes", "PLACE=Köln", "grüße")
        .noneMatch(line -> line.contains("s3cret"));
    assertThatThrownBy(node::startAgent).hasMessageContaining("Another agent is using");
    long pid = service.awaitPid("t");

    agent.destroyForcibly().waitFor();
    Files.createFile(endsMeanwhile.file("t/go"));
    endsMeanwhile.awaitOutput("t", 2);
    eventually().until(() -> !isAlive(endsMeanwhile.awaitPid("t")));
    node.startAgent();

    assertThat(endsMeanwhile.await(FAILED).event("t", "Terminated").details())
        .containsEntry("exit_code", "7");
    Files.createFile(endsLater.file("t/go"));
    assertThat(endsLater.await(FAILED).event("t", "Terminated").details())
        .containsEntry("exit_code", "7");
    assertThat(endsLater.output("t")).hasSize(2);
    assertThat(service.output("t")).containsExactly(String.valueOf(pid));
    assertThat(service.eventTypes("t")).containsExactly("Received", "Started");
    // By SIGINT, although the agent that started it ignored that signal.
    service.stop().await(COMPLETE);
    assertThat(isAlive(pid)).isFalse();
  }

  @Test
  void afterARebootAServiceStartsAgainOnceAServerConfirmsItAndNoStrangerIsTakenForIt()
      throws Exception {
    var kept = node.run(task("t", SERVE, NO_RESTART)).await(RUNNING);
    var moved = node.run(task("t", SERVE)).await(RUNNING);
    var batch = node.runBatch(task("t", SERVE, NO_RESTART)).await(RUNNING);
    Stream.of(kept, moved, batch).forEach(allocation -> allocation.awaitPid("t"));
    node.closeAgent();
    node.killTasks();
    Process stranger = new ProcessBuilder("sleep", "600").start();
    try {
      for (String file : List.of("supervisor", "task")) {
        Files.writeString(runRecord(moved).resolve(file), stranger.pid() + "\n");
      }
      moved.stop();

      node.startAgent();

      kept.awaitOutput("t", 2);
      assertThat(kept.state("t").restarts()).isZero();
      assertThat(moved.await(COMPLETE).output("t")).hasSize(1);
      assertThat(batch.await(FAILED).output("t")).hasSize(1);
      assertThat(stranger.isAlive()).isTrue();
    } finally {
      stranger.destroyForcibly();
    }
  }

  @Test
  void aTaskWhoseSupervisorWasKilledIsNotRunTwiceAndCanStillBeStopped() throws IOException {
    var web = node.run(task("t", SERVE, block("restart", "delay = '1ms'"))).await(RUNNING);
    long pid = web.awaitPid("t");

    long supervisor =
        Long.parseLong(Files.readString(runRecord(web).resolve("supervisor")).strip());
    ProcessHandle.of(supervisor).orElseThrow().destroyForcibly();
    node.awaitHeartbeats();

    assertThat(web.output("t")).hasSize(1);
    web.stop().await(COMPLETE);
    assertThat(isAlive(pid)).isFalse();
  }

  @Test
  void inDevModeTasksStopWithTheAgentAndReturnWithItWithoutFailing() {
    node.set("steppe.agent.stop-tasks-on-close", true);
    var web = node.run(task("t", SERVE, NO_RESTART)).await(RUNNING);
    long pid = web.awaitPid("t");

    node.closeAgent();
    assertThat(isAlive(pid)).isFalse();
    web.await(PENDING);
    node.startAgent();

    web.await(RUNNING).awaitOutput("t", 2);
    assertThat(web.state("t").restarts()).isZero();
    assertThat(web.state("t").failed()).isFalse();
  }

  @Test
  void anAllocationWhoseRecordIsDamagedIsFailedRatherThanRunAgain() throws IOException {
    var damaged = node.run(task("t", SERVE)).await(RUNNING);
    var sound = node.run(task("t", SERVE)).await(RUNNING);
    damaged.awaitPid("t");
    node.closeAgent();
    Files.writeString(runRecord(damaged).resolve("../../allocation.json"), "{\"clu");

    node.startAgent();

    assertThat(damaged.await(FAILED).output("t")).hasSize(1);
    sound.stop().await(COMPLETE);
  }

  private Path runRecord(TestAllocation allocation) {
    return node.dataFolder.resolve("state/allocations/" + allocation.id + "/task-t/run-1");
  }
}
