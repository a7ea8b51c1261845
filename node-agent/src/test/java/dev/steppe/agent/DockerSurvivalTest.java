package dev.steppe.agent;

import static dev.steppe.agent.Containers.IDLE;
import static dev.steppe.agent.Containers.NO_RESTART;
import static dev.steppe.agent.Containers.awaitPage;
import static dev.steppe.agent.Containers.container;
import static dev.steppe.agent.Containers.inspect;
import static dev.steppe.agent.Containers.withPorts;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static dev.steppe.testing.TestEngine.IMAGE;
import static dev.steppe.testing.TestEngine.containersOf;
import static dev.steppe.testing.TestEngine.docker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

@Tag("docker")
@EnabledIf("dev.steppe.testing.TestEngine#isThere")
class DockerSurvivalTest {
  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void anEngineThatDoesNotAnswerIsWaitedFor() throws IOException {
    Path engine = Path.of(System.getenv("DOCKER_HOST").substring("unix://".length()));
    Path socket = Files.createSymbolicLink(TestServices.newFolder().resolve("docker.sock"), engine);
    node.set("steppe.agent.docker.host", "unix://" + socket);
    var service = node.run(container("t", IDLE, "")).await(RUNNING);
    service.awaitOutput("t", 1);
    node.closeAgent();
    Files.delete(socket);

    node.startAgent();
    service.stop();
    node.awaitHeartbeats();
    assertThat(service.report().status()).isEqualTo(RUNNING);

    Files.createSymbolicLink(socket, engine);
    assertThat(service.await(COMPLETE).output("t")).containsExactly("up");
  }

  @Test
  void containersAndTheirNetworkOutliveKill9() throws Exception {
    Process agent = node.startAgentProcess(Map.of());
    int port = TestServices.freePort();
    String untilTold =
        "echo before; until test -f /local/go; do sleep 0.05; done; echo after; exit 7";
    String group =
        block("network", "mode = 'bridge'", "hostname = 'shared'", "port 'http' { to = 80 }")
            + container(
                "web",
                "hostname >/tmp/index.html; echo up; exec httpd -f -p 80 -h /tmp",
                "ports = ['http', 'undeclared']",
                "kill_timeout = \"1ms\"")
            + container(
                "peer", "until wget -qO- http://127.0.0.1/; do sleep 0.1; done; " + IDLE, "");
    var service =
        withPorts(node.declare("", group), new BoundPort("http", "127.0.0.1", port, 80)).assign();
    var endsMeanwhile = node.runBatch(container("t", untilTold, "", NO_RESTART));
    endsMeanwhile.await(RUNNING).awaitOutput("t", 1);
    assertThat(service.awaitOutput("peer", 2)).containsExactly("shared", "up");
    eventually().until(() -> service.report().addresses().size() == 2);
    JsonNode pid = inspect(service, "web").at("/State/Pid");

    agent.destroyForcibly().waitFor();
    Files.createFile(endsMeanwhile.file("t/local/go"));
    eventually().until(() -> !inspect(endsMeanwhile, "t").at("/State/Running").asBoolean());
    awaitPage(port, "shared");
    node.startAgent();

    assertThat(endsMeanwhile.await(FAILED).event("t", "Terminated").details())
        .containsEntry("exit_code", "7");
    assertThat(endsMeanwhile.output("t")).containsExactly("before", "after");
    assertThat(inspect(service, "web").at("/State/Pid")).isEqualTo(pid);
    assertThat(containersOf(service.id)).hasSize(3);

    service.put("restart", "{'TaskName':'peer'}");
    assertThat(service.awaitOutput("peer", 4)).containsExactly("shared", "up", "shared", "up");
    assertThat(service.output("web")).containsExactly("up");
    service.stop().await(COMPLETE);
    eventually()
        .until(
            () -> containersOf(service.id).isEmpty() && containersOf(endsMeanwhile.id).isEmpty());
  }

  @Test
  void onlyThisNodesForgottenContainersAreSwept() throws Exception {
    UUID self = UUID.randomUUID();
    UUID known = leftBy(self);
    UUID forgotten = leftBy(self);
    UUID anothers = leftBy(UUID.randomUUID());
    Containers.sweep(self, TestServices.newFolder(), Duration.ZERO, known::equals);

    assertThat(containersOf(forgotten)).isEmpty();
    assertThat(containersOf(known)).hasSize(1);
    assertThat(containersOf(anothers)).hasSize(1);
  }

  private static UUID leftBy(UUID owner) {
    UUID allocation = UUID.randomUUID();
    docker(
        "create",
        "-l",
        "dev.steppe.node=" + owner,
        "-l",
        "dev.steppe.allocation=" + allocation,
        IMAGE,
        "true");
    return allocation;
  }
}
