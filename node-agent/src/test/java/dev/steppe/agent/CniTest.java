package dev.steppe.agent;

import static dev.steppe.agent.Containers.IDLE;
import static dev.steppe.agent.Containers.NO_RESTART;
import static dev.steppe.agent.Containers.awaitPage;
import static dev.steppe.agent.Containers.container;
import static dev.steppe.agent.Containers.messages;
import static dev.steppe.agent.Containers.withPorts;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With the reference plugins. {@code scripts/cni-churn} runs the last test at length. */
@Tag("docker")
@EnabledIf("dev.steppe.testing.TestEngine#isThere")
class CniTest {
  private static final int AT_ONCE = 4;

  /** A plugin that waits for as long as a file named after its command exists. */
  private static final String GATE =
      """
      #!/bin/sh
      config=$(cat)
      touch "$0.in-$CNI_COMMAND"
      while test -e "$0.hold-$CNI_COMMAND"; do sleep 0.05; done
      test "$CNI_COMMAND" = DEL || echo "$config" | "$0.jq" .prevResult
      """;

  private enum Fault {
    KILLED_WHILE_A_PLUGIN_ADDS,
    REBOOTED,
    KILLED_WHILE_A_PLUGIN_DELETES,
    KILLED_AT_ANY_TIME_OF_THE_START,
    KILLED_AT_ANY_TIME_OF_THE_STOP,
    REBOOTED_WITHOUT_THE_ALLOCATIONS_RECORDS
  }

  @RegisterExtension final TestNode node = new TestNode();
  private final Path folder = TestServices.newFolder();
  private final Random random = new Random(Long.getLong("cni.seed", 1));
  private Process agent;

  @BeforeEach
  void describeTheNetwork() throws IOException {
    Files.createSymbolicLink(folder.resolve("gate.jq"), Shell.installed("podman/bin/jq"));
    Files.writeString(folder.resolve("gate"), GATE).toFile().setExecutable(true);
    // So few addresses that a leak would soon use them up.
    Files.writeString(
        folder.resolve("lan.conflist"),
        """
        {"cniVersion": "1.0.0", "name": "lan", "plugins": [
          {"type": "bridge", "bridge": "lan0", "isGateway": true,
           "ipam": {"type": "host-local", "subnet": "10.99.0.0/28", "dataDir": "%s"}},
          {"type": "firewall"},
          {"type": "gate"},
          {"type": "portmap", "capabilities": {"portMappings": true}}]}
        """
            .formatted(folder));
    node.set("steppe.agent.cni.config-dir", folder.toString());
    node.set("steppe.agent.cni.path", Shell.installed("podman/lib/cni") + "," + folder);
  }

  @Test
  void groupsOfEveryDriverTalkOverTheNetwork() throws Exception {
    Files.writeString(
        folder.resolve("wan.conf"),
        "\uFEFF{\"cniVersion\": \"1.0.0\",\r\n\"name\": \"wan\", \"type\": \"nope\"}");
    Files.writeString(folder.resolve("broken.conflist"), "{");
    int port = TestServices.freePort();
    String fixed = block("cni", "args = { IP = '10.99.0.${NOMAD_META_host}' }");
    var server =
        withPorts(
                node.declare(
                    "meta { host = 9 }",
                    lan(fixed, "port 'http' { to = 80 }")
                        + container(
                            "t",
                            "hostname -i; echo hello >/tmp/index.html; httpd -p 80 -h /tmp; "
                                + IDLE,
                            "")),
                new BoundPort("http", "127.0.0.1", port, 80))
            .assign();
    assertThat(server.awaitOutput("t", 2)).startsWith("10.99.0.9");
    var clients =
        node.runBatch(
            lan()
                + task("process", "curl -sS --noproxy '*' http://10.99.0.9/", NO_RESTART)
                + PodmanTest.podman(
                    "container", "wget -qO- http://10.99.0.9/; hostname -i", "", NO_RESTART));
    var taken =
        node.runBatch(
            lan(block("cni", "args = { IP = '10.99.0.9' }")) + task("t", "true", NO_RESTART));
    var garbled =
        node.runBatch(lan(block("cni", "args = { IP = 'nine' }")) + task("t", "true", NO_RESTART));

    assertThat(clients.await(COMPLETE).output("process")).containsExactly("hello");
    assertThat(clients.output("container"))
        .containsExactly("hello", clients.report().addresses().get("container"));
    assertThat(messages(taken.await(FAILED), "t"))
        .contains("Cannot join the CNI network lan: the plugin \"bridge\" failed", "10.99.0.9");
    assertThat(messages(garbled.await(FAILED), "t")).contains("the plugin \"bridge\" failed");
    assertThat(node.server.registration().profile().attributes())
        .containsEntry("network.cni.lan", "ready")
        .containsEntry("network.cni.wan", "its plugin \"nope\" is not in the node's cni.path");

    node.closeAgent();
    Files.delete(folder.resolve("lan.conflist"));
    node.startAgent();
    node.awaitHeartbeats();
    assertThat(server.report().addresses()).containsExactly(Map.entry("t", "10.99.0.9"));
    awaitPage(port, "hello");
    server.stop().await(COMPLETE);
    awaitNothingLeft();
  }

  @Test
  void aSuccessorWaitsUntilItsFixedAddressIsGivenBack() throws IOException {
    String group =
        lan(block("cni", "args = { IP = '10.99.0.9' }"))
            + task("t", TestAllocation.SERVE, NO_RESTART);
    var old = node.run(group).await(RUNNING);
    Path hold = Files.createFile(folder.resolve("gate.hold-DEL"));

    old.stop().await(COMPLETE);
    var successor = node.run(group);
    node.awaitHeartbeats();
    Files.delete(hold);

    assertThat(successor.await(RUNNING).report().addresses()).containsEntry("t", "10.99.0.9");
    successor.stop();
    awaitNothingLeft();
  }

  @Test
  void killsAndRebootsLeakNoAddressOrInterface() throws Exception {
    agent = node.startAgentProcess(Map.of());
    for (int round = 0; round * AT_ONCE < Integer.getInteger("cni.starts", 3 * AT_ONCE); round++) {
      Fault fault = Fault.values()[round % Fault.values().length];
      List<TestAllocation> groups =
          Stream.generate(() ->
                  withPorts(
                      node.declare(
                          "",
                          lan("port 'http' {}")
                              + task("t", TestAllocation.SERVE, block("restart", "delay = '1ms'"))),
                      new BoundPort("http", "127.0.0.1", TestServices.freePort(), 80)))
              .limit(AT_ONCE)
              .toList();
      runThrough(fault, groups);
      awaitNothingLeft();
      System.out.printf("%d starts, nothing left after %s%n", (round + 1) * AT_ONCE, fault);
    }
  }

  private void runThrough(Fault fault, List<TestAllocation> groups) throws Exception {
    Runnable start = () -> groups.forEach(TestAllocation::assign);
    Runnable stop = () -> groups.forEach(TestAllocation::stop);
    switch (fault) {
      case KILLED_WHILE_A_PLUGIN_ADDS -> killInPlugin("ADD", start);
      case KILLED_AT_ANY_TIME_OF_THE_START -> killSoonAfter(start);
      default -> start.run();
    }
    awaitAttached(groups);
    switch (fault) {
      case KILLED_WHILE_A_PLUGIN_DELETES -> killInPlugin("DEL", stop);
      case KILLED_AT_ANY_TIME_OF_THE_STOP -> killSoonAfter(stop);
      case REBOOTED -> {
        reboot(() -> {});
        groups.forEach(group -> group.awaitOutput("t", 2));
        awaitAttached(groups);
        stop.run();
      }
      case REBOOTED_WITHOUT_THE_ALLOCATIONS_RECORDS ->
          reboot(() ->
              groups.forEach(group -> {
                node.server.forget(group.id);
                Shell.sh(
                    "find \"$1\" -maxdepth 2 -name \"$2*\" ! -path '*/cni/*' -exec rm -r {} +",
                    node.dataFolder.resolve("state"),
                    group.id);
              }));
      default -> stop.run();
    }
  }

  private void killInPlugin(String command, Runnable cause) throws Exception {
    Files.deleteIfExists(folder.resolve("gate.in-" + command));
    Path hold = Files.createFile(folder.resolve("gate.hold-" + command));
    cause.run();
    eventually().until(() -> Files.exists(folder.resolve("gate.in-" + command)));
    agent.destroyForcibly().waitFor();
    // The plugin is still at work when the next agent comes.
    long before = node.server.calls("/heartbeat");
    agent = node.startAgentProcess(Map.of());
    eventually().until(() -> node.server.calls("/heartbeat") > before + 1);
    Files.delete(hold);
  }

  private void killSoonAfter(Runnable cause) throws Exception {
    List<String> before = leases();
    cause.run();
    eventually().until(() -> !leases().equals(before));
    boolean _ = agent.waitFor(Duration.ofMillis(random.nextInt(300)));
    agent.destroyForcibly().waitFor();
    agent = node.startAgentProcess(Map.of());
  }

  /** Processes, namespaces and memory go. The addresses on disk stay taken. */
  private void reboot(Runnable meanwhile) throws Exception {
    agent.destroyForcibly().waitFor();
    node.killTasks();
    node.clearMemory();
    Shell.sh("umount \"$1\"/state/cni/*/netns", node.dataFolder);
    assertThat(leases()).hasSize(AT_ONCE);
    meanwhile.run();
    agent = node.startAgentProcess(Map.of());
  }

  private void awaitAttached(List<TestAllocation> groups) {
    groups.forEach(group -> group.await(RUNNING).awaitOutput("t", 1));
    eventually()
        .untilAsserted(() -> {
          assertThat(groups.stream().map(group -> group.report().addresses().get("t")))
              .containsExactlyInAnyOrderElementsOf(leases());
          assertThat(interfaces()).hasSize(AT_ONCE);
        });
  }

  private void awaitNothingLeft() {
    eventually()
        .untilAsserted(() -> {
          assertThat(node.dataFolder.resolve("state/cni")).isEmptyDirectory();
          assertThat(leases()).isEmpty();
          assertThat(interfaces()).isEmpty();
          assertThat(Shell.sh("iptables -S; iptables -t nat -S"))
              .doesNotContain("10.99.0.", "CNI-DN-");
          assertThat(Files.readString(Path.of("/proc/self/mountinfo")))
              .doesNotContain(node.dataFolder + "/state/cni");
        });
  }

  private List<String> leases() {
    return Stream.ofNullable(folder.resolve("lan").toFile().list())
        .flatMap(Stream::of)
        .filter(name -> name.startsWith("10."))
        .sorted()
        .toList();
  }

  private static List<String> interfaces() {
    return Shell.sh("ip -o link").lines().filter(line -> line.contains("master lan0")).toList();
  }

  private static String lan(String... lines) {
    return block("network", "mode = 'cni/lan'", String.join("\n", lines));
  }
}
