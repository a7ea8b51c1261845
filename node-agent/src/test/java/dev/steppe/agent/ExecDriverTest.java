package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.execTask;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.wire.protocol.Assignment;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Tag("sandbox")
class ExecDriverTest {
  private static final String NO_RESTART = block("restart", "attempts = 0");
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  @RegisterExtension final TestNode node = new TestNode();
  @TempDir Path volume;

  @Test
  void theNetworksDnsBlockIsTheTasksResolver() throws Exception {
    startAgent();
    String dns = block("dns", "servers = ['127.0.0.9']", "searches = ['${NOMAD_JOB_ID}.test']");

    var allocation =
        node.runBatch(
            block("network", dns)
                + execTask("t", "grep -E '^(nameserver|search)' /etc/resolv.conf"));

    assertThat(allocation.await(COMPLETE).output("t"))
        .containsExactly("nameserver 127.0.0.9", "search j.test");
  }

  @Test
  void onlyATaskThatWasGivenADeviceCanOpenIt() throws IOException {
    // A link, so that it has a name that no sandbox has of itself.
    Path device =
        Files.createSymbolicLink(
            Path.of("/dev/shm", "steppe-" + UUID.randomUUID()), Path.of("/dev/zero"));
    try {
      node.set("steppe.agent.devices.a.name", "acme/source/zero")
          .set("steppe.agent.devices.a.paths", device.toString());
      startAgent();
      String group = execTask("t", "head -c 5 %s | wc -c".formatted(device));
      var given =
          node.declare("type = \"batch\"", group).withDevice("a", "acme", "source").assign();
      assertThat(given.await(COMPLETE).output("t")).containsExactly("5");
      assertThat(node.runBatch(group).await(COMPLETE).output("t")).containsExactly("0");
    } finally {
      Files.delete(device);
    }
  }

  @Test
  void aTaskIsUnprivilegedSeesOnlyItsOwnWorldAndWritesOnlyWhereItMay() throws Exception {
    Files.setAttribute(volume, "unix:mode", 0777);
    node.set("steppe.agent.host-volumes[data]", volume.toString());
    node.set("steppe.agent.host-volumes[fixed]", volume + ":ro");
    startAgent();
    String script =
        """
        echo "user $(id -un) pid $$ in $PWD $NOMAD_TASK_DIR"
        grep -E '^(CapEff|NoNewPrivs)' /proc/self/status
        test -e %s || echo no data folder
        test -e /proc/%d || echo no agent
        for folder in /usr /etc /alloc/logs /ro /fixed /alloc/data /local /secrets /tmp /srv/rw; do
          touch $folder/made 2>/dev/null && echo wrote $folder
        done
        grep -c ' /usr ro,' /proc/self/mountinfo
        """
            .formatted(node.dataFolder.resolve("state"), ProcessHandle.current().pid());

    var allocation =
        node.runBatch(
            block("volume \"a\"", "source = 'data'")
                + block("volume \"b\"", "source = 'fixed'")
                + execTask(
                    "t",
                    script,
                    NO_RESTART,
                    mount("a", "/srv/rw", false),
                    mount("a", "/ro", true),
                    mount("b", "/fixed", false)));

    assertThat(allocation.await(COMPLETE).output("t"))
        .containsExactly(
            "user %s pid 2 in / /local"
                .formatted(ROOT ? "nobody" : System.getProperty("user.name")),
            "CapEff:\t0000000000000000",
            "NoNewPrivs:\t1",
            "no data folder",
            "no agent",
            "wrote /alloc/data",
            "wrote /local",
            "wrote /secrets",
            "wrote /tmp",
            "wrote /srv/rw",
            "1");
    assertThat(volume.resolve("made")).exists();
    assertThat(allocation.file("t/local/made")).exists();
    assertThat(node.server.registration().profile().hostVolumes())
        .containsEntry("fixed", new NodeProfile.HostVolume(volume.toString(), true));
  }

  @Test
  void aTaskFindsItsTemplatesAndItsOwnProgramWhereItSeesItsFolders() {
    startAgent();
    String program =
        block(
            "template",
            "data = '#!/bin/sh\\ncat /secrets/key'",
            "destination = '${NOMAD_TASK_DIR}/show'",
            "perms = '755'");
    String key =
        block("template", "data = '{{ env `NOMAD_ALLOC_DIR` }}'", "destination = 'secrets/key'");

    var allocation =
        node.runBatch(
            block(
                "task \"t\"",
                "driver = 'exec'",
                block("config", "command = 'show'"),
                program,
                key,
                NO_RESTART));

    assertThat(allocation.await(COMPLETE).output("t")).containsExactly("/alloc");
  }

  @Test
  void signalsReachTheTaskItselfAndEvenItsDaemonsEndWithIt() throws Exception {
    startAgent();
    String daemon = "601." + ProcessHandle.current().pid();
    var allocation =
        node.run(
            execTask(
                "t",
                "trap 'echo hup' HUP; trap 'echo bye; exit 0' INT; setsid sleep %s & echo up; while :; do sleep 0.1; done"
                    .formatted(daemon),
                "kill_timeout = \"10m\""));
    allocation.await(RUNNING).awaitOutput("t", 1);

    allocation.put("signal", "{'Signal': 'SIGHUP'}");
    allocation.awaitOutput("t", 2);

    assertThat(allocation.stop().await(COMPLETE).output("t")).containsExactly("up", "hup", "bye");
    eventually().until(() -> processesWith(daemon).isEmpty());
  }

  @Test
  void rootAndALinkWhereAVolumeBelongsAreRefused() {
    node.set("steppe.agent.host-volumes[data]", volume.toString());
    startAgent();
    var asRoot = node.run(execTask("t", "true", "user = \"root\""));
    var linked =
        node.run(
            block("volume \"a\"", "source = 'data'")
                + execTask(
                    "first",
                    "ln -s %s /alloc/data/in".formatted(volume),
                    block("lifecycle", "hook = 'prestart'"))
                + execTask("t", "true", mount("a", "/alloc/data/in/made", false)));

    assertThat(asRoot.await(FAILED).event("t", "Driver Failure").message()).contains("root");
    assertThat(linked.await(FAILED).event("t", "Driver Failure").message())
        .contains("behind a link");
    assertThat(volume).isEmptyDirectory();
  }

  @Test
  void tasksKeepTheirProcessesThroughKill9AndAnExitMeanwhileKeepsItsCode() throws Exception {
    Process agent = node.startAgentProcess(Map.of("CONSUL_HTTP_TOKEN", "s3cret"));
    requireExec();
    String marker = "602." + ProcessHandle.current().pid();
    var service =
        node.run(
                execTask(
                    "t", "env | grep -c s3cret; exec sleep " + marker, "kill_timeout = \"10m\""))
            .await(RUNNING);
    var batch =
        node.runBatch(
                execTask(
                    "t", "until test -f go; do sleep 0.1; done; echo done; exit 7", NO_RESTART))
            .await(RUNNING);
    List<Long> pids = eventually().until(() -> processesWith(marker), found -> found.size() == 1);

    agent.destroyForcibly().waitFor();
    Files.createFile(batch.file("t/go"));
    batch.awaitOutput("t", 1);
    node.startAgent();

    assertThat(batch.await(FAILED).event("t", "Terminated").details())
        .containsEntry("exit_code", "7");
    assertThat(batch.output("t")).containsExactly("done");
    assertThat(processesWith(marker)).isEqualTo(pids);
    assertThat(service.output("t")).containsExactly("0");
    assertThat(service.stop().await(COMPLETE).event("t", "Terminated").details())
        .containsEntry("signal", "2");
  }

  @Test
  void aCommandRunsInsideTheTaskWithOrWithoutATerminalAndEndsWhenItsUserLeaves() throws Exception {
    startAgent();
    var allocation = node.run(execTask("boxed", "exec sleep 600") + task("raw", "exec sleep 600"));
    for (String task : List.of("boxed", "raw")) {
      allocation.await(task, TaskState.Phase.RUNNING);
      var piped =
          allocation.exec(
              "session=s&task=" + task,
              "cat; echo $NOMAD_TASK_NAME; test -t 0 || echo it\\'s a pipe >&2; exit 3");
      allocation.put("input?session=s", "{'stdin': {'data': 'aGkK', 'close': true}}");
      assertThat(transcript(piped))
          .isEqualTo(
              Map.of("stdout", "hi\n" + task + "\n", "stderr", "it's a pipe\n", "exit", "3"));

      var terminal =
          allocation.exec(
              "session=t&tty=true&task=" + task,
              "read line; stty size; echo \"it's $line\"; exit 4");
      allocation.put(
          "input?session=t",
          "{'tty_size': {'height': 31, 'width': 97}, 'stdin': {'data': 'aGkK'}}");
      assertThat(transcript(terminal))
          .containsEntry("stdout", "hi\r\n31 97\r\nit's hi\r\n")
          .containsEntry("exit", "4");

      String marker = "603." + ProcessHandle.current().pid();
      try (var _ =
          allocation.exec("session=left&tty=true&task=" + task, "sleep " + marker + "; :")) {
        eventually().until(() -> processesWith(marker).size() == 1);
      }
      eventually().until(() -> processesWith(marker).isEmpty());
    }
    assertThat(
            transcript(allocation.exec("session=in&task=boxed", "cat /proc/2/comm; id -un; pwd")))
        .containsEntry(
            "stdout",
            ROOT ? "sleep\nnobody\n/\n" : "sh\n" + System.getProperty("user.name") + "\n/\n");
  }

  private void startAgent() {
    node.startAgent();
    requireExec();
  }

  private void requireExec() {
    eventually().until(() -> node.server.calls("/heartbeat") > 0);
    NodeProfile.Driver exec = node.server.registration().profile().drivers().get("exec");
    assumeTrue(exec.healthy() || "true".equals(System.getenv("CI")), exec.description());
    assertThat(exec.healthy()).as(exec.description()).isTrue();
  }

  private static String mount(String volume, String destination, boolean readOnly) {
    return block(
        "volume_mount",
        "volume = '%s'".formatted(volume),
        "destination = '%s'".formatted(destination),
        "read_only = " + readOnly);
  }

  private static List<Long> processesWith(String argument) {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").matches("\\S*sleep " + argument))
        .map(ProcessHandle::pid)
        .toList();
  }

  static Map<String, String> transcript(Stream<String> frames) {
    Map<String, String> seen = new HashMap<>();
    frames.forEach(line -> {
      JsonNode frame = Protocol.decode(line.getBytes(UTF_8), JsonNode.class);
      for (String stream : List.of("stdout", "stderr")) {
        if (frame.path(stream).has("data")) {
          seen.merge(
              stream,
              new String(frame.path(stream).path("data").binaryValue(), UTF_8),
              String::concat);
        }
      }
      if (frame.has("exited")) {
        seen.put("exit", frame.at("/result/exit_code").toString());
      }
    });
    return seen;
  }

  @Test
  void memoryIsAHardLimitAndCoresPinTheTask() throws Exception {
    startAgent();
    String script = "nproc; head -c 200000000 /dev/zero | tail >/dev/null || echo killed";
    var share = new Grant.TaskShare(100, List.of(0), 32, 0);

    var allocation =
        node.declare("type = \"batch\"", execTask("t", script, NO_RESTART))
            .with(Assignment::grant, new Grant(Map.of("t", share), 0, List.of()))
            .assign();

    assertThat(allocation.await(COMPLETE).output("t")).containsExactly("1", "killed");
  }

  @Test
  void aTaskOfEitherDriverThatGoesOverItsMemoryIsKilledAndSaysSo() throws Exception {
    startAgent();
    String greedy = "exec dd if=/dev/zero of=/dev/null bs=100M count=1";
    var grant = new Grant(Map.of("t", new Grant.TaskShare(100, List.of(), 32, 0)), 0, List.of());

    for (String task : List.of(execTask("t", greedy, NO_RESTART), task("t", greedy, NO_RESTART))) {
      var allocation =
          node.declare("type = \"batch\"", task).with(Assignment::grant, grant).assign();

      assertThat(allocation.await(FAILED).event("t", "Driver").message()).startsWith("OOM Killed");
    }
    var killed = node.runBatch(task("t", "kill -9 $$", NO_RESTART));
    assertThat(killed.await(FAILED).eventTypes("t")).doesNotContain("Driver");
  }

  @Test
  void theDaemonsOfARawExecTaskEndWithItEvenUnderAnotherAgent() throws Exception {
    startAgent();
    String daemon = "602." + ProcessHandle.current().pid();
    var allocation = node.run(task("t", "(setsid sleep %s &); exec sleep 600".formatted(daemon)));
    eventually().until(() -> processesWith(daemon).size() == 1);
    node.closeAgent();
    node.startAgent();

    allocation.stop().await(COMPLETE);

    assertThat(processesWith(daemon)).isEmpty();
    assertThat(node.server.registration().profile().attributes())
        .containsKey("driver.raw_exec.cgroups");
  }

  @Test
  void aNodeThatCannotLimitTasksDoesNotOfferTheDriver() {
    startAgent();
    node.closeAgent();
    node.set("steppe.agent.cgroup", volume.resolve("steppe").toString()).startAgent();
    node.awaitHeartbeats();

    NodeProfile.Driver exec = node.server.registration().profile().drivers().get("exec");
    assertThat(exec.healthy()).isFalse();
    assertThat(exec.description()).contains("cannot limit", "steppe.agent.cgroup");
  }

  @Test
  void secretsAreInMemoryAndHoldNoMoreThanTheirSize() throws Exception {
    assumeTrue(ROOT);
    startAgent();
    String script =
        "stat -f -c %T /secrets; head -c 3000000 /dev/zero >/secrets/large; wc -c </secrets/large";

    var allocation = node.runBatch(execTask("t", script, block("resources", "secrets = 2")));

    assertThat(allocation.await(COMPLETE).output("t")).containsExactly("tmpfs", "2097152");
    assertThat(Path.of(allocation.file("") + ".secrets")).doesNotExist();

    String size = "echo $(($(stat -f -c '%b * %S' /secrets) / 1048576))";
    var unsized = node.runBatch(execTask("t", size, block("resources", "memory = 48")));
    assertThat(unsized.await(COMPLETE).output("t")).containsExactly("48");
  }

  @Test
  void usageCountsWhatRunsInTheSandbox() throws Exception {
    startAgent();
    var busy = node.run(execTask("t", "while :; do :; done")).await(RUNNING);

    eventually()
        .untilAsserted(() ->
            assertThat(busy.stats())
                .containsPattern("\"Percent\":[1-9]")
                .containsPattern("\"RSS\":[1-9]"));
  }
}
