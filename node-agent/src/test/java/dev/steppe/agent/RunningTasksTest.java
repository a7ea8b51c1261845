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

import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.wire.protocol.Assignment;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunningTasksTest {
  private static final String NO_RESTART = block("restart", "attempts = 0");

  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void aTaskRunsInItsFolderWithNomadsVariablesAndIsStopped() {
    String script =
        "echo $$; pwd -P; echo $NOMAD_TASK_DIR $NOMAD_PORT_http $NOMAD_META_team $WHERE; exec sleep 600";
    var web =
        node.declare(
                block("meta", "team = 'blue'"),
                block("network", "port 'http' {}")
                    + task("t", script, block("env", "WHERE = '${node.datacenter}'")))
            .withPort(25000)
            .assign()
            .await(RUNNING);

    long pid = web.awaitPid("t");
    List<String> output = web.awaitOutput("t", 3);
    assertThat(output.get(1)).endsWith(web.id + "/t");
    assertThat(output.get(2)).isEqualTo(output.get(1) + "/local 25000 blue dc1");
    Stream.of("alloc/data", "alloc/tmp", "t/local", "t/secrets", "t/tmp")
        .forEach(folder -> assertThat(web.file(folder)).isDirectory());

    web.stop().await(COMPLETE);
    assertThat(isAlive(pid)).isFalse();
    assertThat(web.eventTypes("t"))
        .containsExactly("Received", "Started", "Stopping", "Killing", "Terminated", "Killed");
    assertThat(web.event("t", "Terminated").details()).containsEntry("signal", "2");
    assertThat(web.file("t/secrets")).doesNotExist();
  }

  @Test
  void aBatchTaskIsRestartedUntilItsAttemptsAreUsedUp() {
    var batch =
        node.runBatch(
            task("t", "echo run; exit 3", block("restart", "attempts = 2", "delay = '10ms'")));

    batch.await(FAILED);

    assertThat(batch.output("t")).containsExactly("run", "run", "run");
    assertThat(batch.state("t").restarts()).isEqualTo(2);
    assertThat(batch.event("t", "Terminated").details()).containsEntry("exit_code", "3");
  }

  @Test
  void aLiveAllocationObeysANewRestartMode() {
    String policy =
        block("restart", "attempts = 1", "delay = '10ms'", "interval = '1h'", "mode = 'delay'");
    var crashing = node.run(task("t", "exit 1", policy));
    eventually().until(() -> crashing.state("t") != null && crashing.state("t").restarts() == 2);
    assertThat(crashing.report().status()).isEqualTo(PENDING);

    crashing.update(task("t", "exit 1", policy.replace("\"delay\"", "\"fail\"")));

    crashing.await(FAILED);
  }

  @Test
  void hooksRunInOrderAroundTheMainTask() {
    String log = " >> $NOMAD_ALLOC_DIR/order";
    String awaitAfter = "; until grep -q after $NOMAD_ALLOC_DIR/order; do sleep 0.05; done";
    var batch =
        node.runBatch(
            task("last", "echo last" + log, block("lifecycle", "hook = 'poststop'"))
                + task("main", "test -f ../init/done || exit 1" + awaitAfter, NO_RESTART)
                + task("after", "echo after" + log, block("lifecycle", "hook = 'poststart'"))
                + task("side", SERVE, block("lifecycle", "hook = 'prestart'", "sidecar = true"))
                + task(
                    "init",
                    "sleep 0.2; touch done; echo init" + log,
                    block("lifecycle", "hook = 'prestart'")));

    batch.await(COMPLETE);

    assertThat(batch.lines("alloc/order")).containsExactly("init", "after", "last");
    assertThat(batch.eventTypes("side")).contains("Main Tasks Dead", "Killed");
  }

  @Test
  void aReplacementWaitsForTheAllocationWhoseShareItInherits() {
    var old = node.run(task("t", SERVE)).await(RUNNING);
    var next =
        node.declare("", task("t", SERVE)).with(Assignment::startAfter, List.of(old.id)).assign();
    next.await("t", Phase.PENDING);
    node.awaitHeartbeats();
    assertThat(next.output("t")).isEmpty();

    old.stop();

    next.await(RUNNING);
    assertThat(next.state("t").startedAt())
        .isAfterOrEqualTo(old.await(COMPLETE).state("t").finishedAt());
  }

  @Test
  void aDispatchedPayloadIsInPlaceBeforeTheTaskStarts() {
    var batch =
        node.declare(
                "type = \"batch\"",
                task("t", "cat local/in/put.txt", block("dispatch_payload", "file = 'in/put.txt'")))
            .withPayload(
                Base64.getEncoder().encodeToString("hello\n".getBytes(StandardCharsets.UTF_8)))
            .assign();

    assertThat(batch.await(COMPLETE).output("t")).containsExactly("hello");
  }

  @Test
  void aCommandIsFoundOnThePathAndStartsInItsWorkDir() {
    var batch =
        node.runBatch(
            block(
                "task 't'".replace('\'', '"'),
                "driver = 'raw_exec'",
                block("config", "command = 'pwd'", "work_dir = '/usr'")));

    assertThat(batch.await(COMPLETE).output("t")).containsExactly("/usr");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          command = 'no-such-program' |                   | "no-such-program" was not found
          command = '/etc/passwd'     |                   | "/etc/passwd" is not executable
          command = 'true'            | user = 'nobody-9' | user "nobody-9"
          """)
  void whatCannotStartFailsAtOnceAndSaysWhy(String config, String more, String reason) {
    var broken =
        node.run(
            block(
                "task \"t\"",
                "driver = 'raw_exec'",
                more == null ? "" : more,
                block("config", config)));

    broken.await(FAILED);

    assertThat(broken.state("t").events().get(1).message()).contains(reason);
    assertThat(broken.state("t").restarts()).isZero();
  }

  @Test
  void aTaskRunsAsItsUserIfTheAgentIsRootAndIsRefusedOtherwise() throws IOException {
    node.openToOtherUsers();
    String script =
        "id -un > /dev/stdout; echo $USER; touch $NOMAD_SECRETS_DIR/a local/b $NOMAD_ALLOC_DIR/data/c";
    boolean root = System.getProperty("user.name").equals("root");
    String user = "user = \"%s\"".formatted(root ? "nobody" : "root");
    var batch = node.runBatch(task("t", script, user, NO_RESTART));

    if (root) {
      assertThat(batch.await(COMPLETE).output("t")).containsExactly("nobody", "nobody");
    } else {
      assertThat(batch.await(FAILED).event("t", "Driver Failure").message()).contains("not root");
    }
  }

  @Test
  void rawExecIsOffUnlessTheNodeEnablesIt() {
    Map<String, Object> properties = node.properties();
    properties.remove("steppe.agent.raw-exec");
    try (var _ = AgentApplication.start(properties)) {
      var refused = new TestAllocation(node, "", task("t", SERVE)).assign().await(FAILED);

      assertThat(refused.event("t", "Driver Failure").message()).contains("not enabled");
      NodeProfile profile = node.server.registration().profile();
      assertThat(profile.drivers().get("raw_exec").healthy()).isFalse();
      assertThat(profile.attributes()).doesNotContainKey("driver.raw_exec");
    }
  }
}
