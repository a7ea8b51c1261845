package dev.steppe.api.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.cluster.Node;
import dev.steppe.testing.TestServices;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The heartbeat period is an hour. */
@Tag("slow")
class HeartbeatMonitorTest {
  private static TestServer server;
  private final TestNode one = TestNode.join(server, "dc1", 1000);
  private final TestNode other = TestNode.join(server, "dc1", 1000);

  @BeforeAll
  static void startServer() {
    server = TestServer.start(TestServices.newDatabase(), Map.of());
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Test
  void whenAllNodesWereSilentTheFirstToBeHeardDoesNotDoomTheRest() {
    allAreSilentFor("2 hours");
    server.bean(HeartbeatMonitor.class).run();
    server.bean(NodeSessions.class).heartbeat(one.credentials());
    server.bean(HeartbeatMonitor.class).run();

    assertThat(List.of(status(one), status(other))).containsOnly(Node.Status.READY);
  }

  @Test
  void nodesThatAllStaySilentAreDownInTheEnd() {
    TestServer.eventually()
        .until(() -> {
          allAreSilentFor("16 hours");
          return status(one) == Node.Status.DOWN && status(other) == Node.Status.DOWN;
        });
  }

  private static void allAreSilentFor(String time) {
    server
        .bean(JdbcClient.class)
        .sql(
            """
            WITH watching AS (UPDATE server_lease SET unbroken_since = now() - interval '1 day')
            UPDATE node_heartbeat SET seen_at = now() - ?::interval\
            """)
        .param(time)
        .update();
  }

  private static Node.Status status(TestNode node) {
    return server.bean(Nodes.class).get(node.id()).node().status();
  }
}
