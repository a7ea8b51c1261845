package dev.steppe.agent;

import static dev.steppe.agent.Containers.IDLE;
import static dev.steppe.agent.Containers.NO_RESTART;
import static dev.steppe.agent.Containers.awaitPage;
import static dev.steppe.agent.Containers.container;
import static dev.steppe.agent.Containers.messages;
import static dev.steppe.agent.Containers.withPorts;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.testing.TestEngine;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("docker")
@EnabledIf("dev.steppe.testing.TestEngine#isThere")
class PodmanTest {
  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void containersRunLogTakeCommandsOutliveKill9AndStop() throws Exception {
    // A node with Podman needs no Docker, not even for a bridge.
    node.set("steppe.agent.docker.enabled", false);
    Process agent = node.startAgentProcess(Map.of());
    int port = TestServices.freePort();
    String untilTold =
        "echo before; echo oops >&2; until test -f /local/go; do sleep 0.05; done; printf after; exit 7";
    String group =
        block(
                "network",
                "mode = 'bridge'",
                "hostname = 'shared'",
                "port 'http' { to = 80 }",
                block("dns", "servers = ['127.0.0.9']"))
            + podman(
                "web",
                "hostname >/tmp/index.html; httpd -p 80 -h /tmp; " + IDLE,
                "",
                "kill_timeout = \"1m\"")
            + podman(
                "peer",
                "until wget -qO- http://127.0.0.1/ 2>/dev/null; do sleep 0.1; done; grep nameserver /etc/resolv.conf; "
                    + IDLE,
                "");
    var service =
        withPorts(node.declare("", group), new BoundPort("http", "127.0.0.1", port, 80)).assign();
    var endsMeanwhile = node.runBatch(podman("t", untilTold, "", NO_RESTART));
    endsMeanwhile.await(RUNNING).awaitOutput("t", 1);
    assertThat(service.awaitOutput("peer", 3))
        .containsExactly("shared", "nameserver 127.0.0.9", "up");
    service.awaitOutput("web", 1);
    eventually().until(() -> service.report().addresses().size() == 2);
    List<String> before = containersOf(service);
    assertThat(before).hasSize(3);

    agent.destroyForcibly().waitFor();
    Files.createFile(endsMeanwhile.file("t/local/go"));
    Shell.sh("podman wait $1", containersOf(endsMeanwhile).getFirst());
    awaitPage(port, "shared");
    node.startAgent().awaitRegistered(Duration.ofSeconds(90));

    assertThat(endsMeanwhile.await(FAILED).event("t", "Terminated").details())
        .containsEntry("exit_code", "7");
    assertThat(endsMeanwhile.output("t")).containsExactly("before", "after");
    assertThat(endsMeanwhile.lines("alloc/logs/t.stderr.0")).containsExactly("oops");
    assertThat(containersOf(service)).containsExactlyInAnyOrderElementsOf(before);
    List<String> frames =
        service.exec("session=s&task=web", "cat /tmp/index.html; exit 3").toList();
    assertThat(frames)
        .anyMatch(frame ->
            frame.contains(Base64.getEncoder().encodeToString("shared\n".getBytes(UTF_8))));
    assertThat(frames.getLast()).contains("3");
    assertThat(service.stats()).containsPattern("\"RSS\":[1-9]");
    assertThat(service.stop().await(COMPLETE).event("web", "Terminated").details())
        .containsEntry("exit_code", "0");
    assertThat(service.output("web")).containsExactly("up");
    eventually()
        .until(() -> containersOf(service).isEmpty() && containersOf(endsMeanwhile).isEmpty());
  }

  @Test
  void podmansOwnKeysReachTheContainerAndTheNodesConsentsHold() throws IOException {
    node.set("steppe.agent.docker.allow", "volumes");
    int port = TestServices.freePort();
    String script =
        "pwd; df -k /scratch /dev/shm | awk 'NR>1 {print $2}'; cat /in/file; touch /in/x 2>/dev/null || echo read-only;"
            + " echo served >/tmp/index.html; httpd -p 80 -h /tmp; "
            + IDLE;
    String config =
        """
        working_dir = '/tmp'
        tmpfs = ['/scratch:size=1m']
        shm_size = '2m'
        memory_reservation = '20m'
        memory_swap = '400m'
        volumes = ['local:/in:ro']
        ports = ['http']
        """;
    String group =
        block("network", "port 'http' { to = 80 }")
            + podman(
                "t",
                script,
                config,
                block("template", "data = 'given\\n'", "destination = 'local/file'"));
    var service =
        withPorts(node.declare("", group), new BoundPort("http", "127.0.0.1", port, 80)).assign();
    var outside =
        node.runBatch(
            podman(
                "t",
                "true",
                "volumes = ['local:/in:${NOMAD_META_o}']",
                "meta { o = \"U\" }",
                NO_RESTART));
    var stubborn =
        node.run(
            podman(
                "t", "trap '' TERM; echo up; sleep 600", "tty = true", "kill_timeout = \"1ms\""));

    assertThat(service.awaitOutput("t", 6))
        .containsExactly("/tmp", "1024", "2048", "given", "read-only", "up");
    awaitPage(port, "served");
    assertThat(
            Shell.sh(
                "podman inspect -f '{{.HostConfig.Memory}} {{.HostConfig.MemoryReservation}} {{.HostConfig.MemorySwap}}' $1",
                containersOf(service).getFirst()))
        .isEqualTo("%d %d %d", 300 << 20, 20 << 20, 400 << 20);
    assertThat(messages(outside.await(FAILED), "t"))
        .contains("volumes needs \"volumes\" in the node's podman.allow");
    assertThat(stubborn.awaitOutput("t", 1)).containsExactly("up");
    assertThat(stubborn.stop().await(COMPLETE).event("t", "Terminated").details())
        .containsEntry("exit_code", "137");
    service.stop().await(COMPLETE);
  }

  @Test
  void noOutputIsLostWhenPodmanStartsItsFileAfresh() {
    String burst =
        "echo up; until test -f /local/go; do sleep 0.05; done; yes $(seq -s '' 1 369) | head -n 25000";
    var writer =
        node.runBatch(podman("t", burst, "", block("logs", "max_files = 1", "max_file_size = 50")));
    writer.awaitOutput("t", 1);

    Shell.sh("touch \"$1\"", writer.file("t/local/go"));

    assertThat(writer.await(COMPLETE).output("t").size()).isEqualTo(25_001);
  }

  static String podman(String name, String script, String config, String... lines) {
    return container(name, script, config, lines)
        .replace("\"docker\"", "\"podman\"")
        .replace(TestEngine.IMAGE, "docker://" + TestEngine.IMAGE);
  }

  private static List<String> containersOf(TestAllocation allocation) {
    return Shell.sh("podman ps -aq --filter label=dev.steppe.allocation=$1", allocation.id)
        .lines()
        .toList();
  }
}
