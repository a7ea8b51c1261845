package dev.steppe.api.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.cluster.Node;
import dev.steppe.testing.TestServices;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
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

  @AfterEach
  void forgetWhoWasLate() {
    sql("UPDATE node_heartbeat SET late_at = NULL").update();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Test
  void whenAllNodesWereSilentTheFirstToBeHeardDoesNotDoomTheRest() {
    allAreSilentFor("2 hours");
    server.bean(HeartbeatMonitor.class).run();
    heartbeat(one);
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

  @Test
  void whileManyAreHeardLateASilentNodeIsDoubtedButNotForEver() {
    areHeardLate(10);

    silentFor("2 hours", one);
    silentFor("16 hours", other);
    awaitDown(other);
    assertThat(status(one)).isEqualTo(Node.Status.READY);

    sql("UPDATE node_heartbeat SET late_at = late_at - interval '1 hour'").update();
    awaitDown(one);
  }

  @Test
  void aFewThatAreHeardLateShieldNobody() {
    areHeardLate(9);

    silentFor("2 hours", one);

    awaitDown(one);
  }

  @Test
  void nodesThatComeBackTogetherAreAllReadyAndOneThatWasPurgedMeanwhileStaysAway() {
    List<TestNode> returning = join(20);
    returning.forEach(node -> silentFor("16 hours", node));
    silentFor("16 hours", one);
    returning.forEach(HeartbeatMonitorTest::awaitDown);
    awaitDown(one);
    server
        .bean(Commits.class)
        .run(commit ->
            server.bean(NodeWriter.class).purge(commit, server.bean(Nodes.class).get(one.id())));

    server.bean(Heartbeats.class).bringBack(one.id());
    returning.parallelStream().forEach(HeartbeatMonitorTest::heartbeat);

    assertThat(returning).map(HeartbeatMonitorTest::status).containsOnly(Node.Status.READY);
    assertThat(server.bean(Nodes.class).find(one.id())).isEmpty();
  }

  private static void areHeardLate(int count) {
    List<TestNode> late = join(count);
    late.forEach(node -> silentFor("31 minutes", node));
    late.forEach(HeartbeatMonitorTest::heartbeat);
  }

  private static List<TestNode> join(int count) {
    return Stream.generate(() -> TestNode.join(server, "dc1", 1000)).limit(count).toList();
  }

  private static void heartbeat(TestNode node) {
    server.bean(NodeSessions.class).heartbeat(node.credentials());
  }

  private static void awaitDown(TestNode node) {
    TestServer.eventually()
        .until(() -> {
          sql("UPDATE server_lease SET unbroken_since = now() - interval '1 day'").update();
          server.bean(HeartbeatMonitor.class).run();
          return status(node) == Node.Status.DOWN;
        });
  }

  private static void silentFor(String time, TestNode node) {
    sql("UPDATE node_heartbeat SET seen_at = now() - ?::interval WHERE node_id = ?")
        .params(time, node.id())
        .update();
  }

  private static JdbcClient.StatementSpec sql(String statement) {
    return server.bean(JdbcClient.class).sql(statement);
  }

  private static void allAreSilentFor(String time) {
    sql("""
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
