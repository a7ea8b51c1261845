package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.SERVE;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.isAlive;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.wire.protocol.Assignment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StoppingTasksTest {
  private static final String DEAF = "trap '' INT; " + SERVE;
  private static final String SERVICE = block("service", "name = 'web'");
  private static final Duration DELAY = Duration.ofMillis(500);

  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void aNewKillTimeoutAppliesToTheLiveAllocation() {
    var deaf = node.run(task("t", DEAF, "kill_timeout = \"10ms\""));
    long pid = deaf.awaitPid("t");
    deaf.update(task("t", DEAF, "kill_timeout = \"1s\""));
    assertThat(isAlive(pid)).isTrue();

    deaf.stop().await(COMPLETE);

    assertThat(deaf.event("t", "Terminated").at())
        .isAfterOrEqualTo(deaf.event("t", "Killing").at().plusSeconds(1));
    assertThat(deaf.event("t", "Terminated").details()).containsEntry("signal", "9");
  }

  @Test
  void theSignalComesADelayAfterTheGroupsServiceHasLeft() {
    var web = registered();
    long pid = web.awaitPid("t");

    web.stop();

    assertSignalFollowsDeregistration(web, pid);
    web.await(COMPLETE);
  }

  @Test
  void theDelayIsKeptWithNoServiceAtAll() {
    var quiet = node.run(task("t", SERVE, "shutdown_delay = \"500ms\"")).await(RUNNING);

    quiet.stop().await(COMPLETE);

    assertThat(quiet.event("t", "Killing").at())
        .isAfterOrEqualTo(quiet.event("t", "Stopping").at().plus(DELAY));
  }

  @Test
  void aRestartTakesTheSameWay() throws Exception {
    var web = registered();
    long pid = web.awaitPid("t");

    assertThat(web.put("restart", "{'TaskName': 't'}").body()).isEqualTo("{}");

    assertSignalFollowsDeregistration(web, pid);
    assertThat(web.awaitOutput("t", 2)).doesNotHaveDuplicates();
    web.await("t", Phase.RUNNING);
    assertThat(web.state("t").restarts()).isEqualTo(1);
  }

  @Test
  void theTaskGetsItsKillSignalAndItsChildrenDoNotOutliveIt() {
    String script = "trap 'echo term; exit 0' TERM; sleep 600 & echo $!; wait";
    var parent = node.run(task("t", script, "kill_signal = \"SIGTERM\"", "kill_timeout = \"10m\""));
    long child = parent.awaitPid("t");

    parent.stop().await(COMPLETE);

    assertThat(parent.output("t")).endsWith("term");
    eventually().until(() -> !isAlive(child));
  }

  @Test
  void whenTheLeaderEndsTheOthersAreStopped() {
    var batch =
        node.runBatch(
            task("leader", "true", "leader = true")
                + task("other", SERVE, "kill_timeout = \"10m\""));

    batch.await(COMPLETE);

    assertThat(batch.eventTypes("other")).contains("Leader Task Dead", "Killed");
  }

  @Test
  void anOperatorSignalsATaskAndIsToldOfMistakes() throws Exception {
    var web =
        node.run(task("t", "trap 'echo reloaded' HUP; echo ready; while :; do sleep 0.05; done"))
            .await(RUNNING);
    web.awaitOutput("t", 1);

    assertThat(web.put("signal", "{'Task': 't', 'Signal': 'SIGHUP'}").statusCode()).isEqualTo(200);

    assertThat(web.awaitOutput("t", 2)).containsExactly("ready", "reloaded");
    assertThat(web.put("signal", "{'Signal': 'SIGWHAT'}").body())
        .isEqualTo("unknown signal \"SIGWHAT\"");
    assertThat(web.put("restart", "{'TaskName': 'x'}").body()).isEqualTo("unknown task name \"x\"");
    web.stop().await(COMPLETE);
    assertThat(web.put("restart", "").body()).isEqualTo("Task not running");
  }

  private TestAllocation registered() {
    return node.declare("", SERVICE + task("t", SERVE, "shutdown_delay = \"500ms\""))
        .with(Assignment::registeredBy, List.of(""))
        .assign()
        .await(RUNNING);
  }

  private void assertSignalFollowsDeregistration(TestAllocation web, long pid) {
    web.await("t", Phase.STOPPING);
    node.awaitHeartbeats();
    assertThat(web.eventTypes("t")).doesNotContain("Waiting for shutdown delay", "Killing");
    assertThat(isAlive(pid)).isTrue();

    var deregistered = Instant.now();
    web.with(Assignment::registeredBy, List.of()).assign();

    eventually().until(() -> web.eventTypes("t").contains("Terminated"));
    assertThat(web.event("t", "Killing").at()).isAfterOrEqualTo(deregistered.plus(DELAY));
  }
}
