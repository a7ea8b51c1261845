package dev.steppe.api.scheduling;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.retention.GarbageCollector;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.placement.Claim;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.read.JobReader;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.web.client.RestClient;

@Tag("slow")
class SeveralServersTest {
  private static final TestServer first = TestServer.shared();
  private static TestServer second;

  private final TestDatacenter dc = new TestDatacenter(first);

  @BeforeAll
  static void startSecond() {
    second = TestServer.start(first.database(), Map.of());
  }

  @AfterAll
  static void stopSecond() {
    second.close();
  }

  @Test
  void aReaderOnOneServerIsWokenByACommitOnTheOther() throws Exception {
    Topic topic = Topic.job(dc.key("web"));
    Topics topics = second.bean(Topics.class);
    long seen = topics.index(topic);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<Long> woken = threads.submit(() -> topics.await(topic, seen, Duration.ofMinutes(5)));

      CommandResult applied = dc.run(dc.service("web", 0, "1"));

      assertThat(woken.get(90, TimeUnit.SECONDS)).isGreaterThanOrEqualTo(applied.index());
    }
  }

  @Test
  void whatOneServerKeptIsNotUsedOnceTheOtherHasWritten() {
    dc.node(250);
    dc.run(dc.service("web", 1, "1"));
    var other = new Command.Submit(JobReader.read(dc.service("other", 1, "1")));
    Decisions decisions = second.bean(Decisions.class);
    Supplier<Integer> listedInstances =
        () ->
            second
                .bean(JobSummaries.class)
                .of(second.bean(Jobs.class).list("default", dc.key("web").id()).toList().getFirst())
                .groups()
                .get("app")
                .starting();
    assertThat(decisions.look(dc.key("web")).state().allocations()).hasSize(1);
    assertThat(decisions.look(dc.key("other")).decide(other).unplaced()).isEmpty();
    assertThat(listedInstances.get()).isEqualTo(1);

    dc.run(dc.service("web", 2, "1"));

    assertThat(decisions.look(dc.key("web")).state().allocations()).hasSize(2);
    assertThat(decisions.look(dc.key("other")).decide(other).unplaced()).containsKey("app");
    assertThat(listedInstances.get()).isEqualTo(2);
  }

  @Test
  void aServerSeesRoomThatWasFreedAndCollectedBetweenTwoLooks() {
    TestNode node = dc.node(150);
    dc.run(dc.service("web", 1, "1"));
    dc.execute("web", new JobCommand.Stop(true, true));
    assertThat(claimsThatSecondSees(node)).hasSize(1);

    node.report(node.work().getFirst(), Report.Status.COMPLETE);
    first.bean(GarbageCollector.class).collectNow();

    assertThat(claimsThatSecondSees(node)).isEmpty();
  }

  @Test
  void aNodeThatWasCollectedComesBackWithNoClaims() {
    TestNode node = dc.node(150);
    NodeProfile profile = first.bean(Nodes.class).get(node.id()).node().profile();
    dc.run(dc.service("web", 1, "1"));
    dc.execute("web", new JobCommand.Stop(true, true));
    assertThat(claimsThatSecondSees(node)).hasSize(1);

    dc.sql().sql("UPDATE node SET ready = false WHERE id = ?").param(node.id()).update();
    first.bean(GarbageCollector.class).collectNow();
    assertThat(first.bean(Nodes.class).find(node.id())).isEmpty();
    first
        .bean(NodeSessions.class)
        .register(
            new NodeSessions.Credentials(node.id(), node.credentials().secret(), 0),
            profile,
            new NodeSessions.Listener("http://127.0.0.1:1", "token", null),
            "");

    assertThat(claimsThatSecondSees(node)).isEmpty();
  }

  private Collection<Claim> claimsThatSecondSees(TestNode node) {
    return second
        .bean(Decisions.class)
        .look(dc.key("web"))
        .fleet()
        .host(node.id())
        .orElseThrow()
        .claims();
  }

  @Test
  void racingSubmitsEachGetAVersionAndNoSlotIsFilledTwice() {
    dc.node(10_000);

    TestDatacenter.together(
        12,
        n ->
            TestDatacenter.submit(
                n % 2 == 0 ? first : second, dc.service("web", 3, "r" + n), null));

    assertThat(first.bean(JobVersions.class).history(dc.job("web"), 0, 100)).hasSize(12);
    assertThat(dc.live("web")).extracting(Allocation::slot).containsExactlyInAnyOrder(0, 1, 2);
  }

  @Test
  void aPeriodicJobIsLaunchedOnceThoughEveryServerTries() {
    dc.node(1000);
    dc.run(dc.hcl("yearly", "type = \"batch\"\nperiodic { crons = [\"0 0 1 1 *\"] }", 1, "1"));

    fallDue("yearly", 60);

    assertThat(children("yearly")).hasSize(1);
    assertThat(first.bean(JobVersions.class).history(children("yearly").getFirst(), 0, 100))
        .hasSize(1);
    assertThat(dc.job("yearly").nextLaunch()).isAfter(Instant.now());
  }

  @Test
  void prohibitOverlapSkipsALaunchWhileTheLastStillRuns() {
    TestNode node = dc.node(1000);
    dc.run(
        dc.hcl(
            "yearly",
            "type = \"batch\"\nperiodic {\ncrons = [\"0 0 1 1 *\"]\nprohibit_overlap = true\n}",
            1,
            "1"));

    fallDue("yearly", 300);
    fallDue("yearly", 200);
    assertThat(children("yearly")).hasSize(1);

    node.report(node.work().getFirst(), Report.Status.COMPLETE);
    eventually().until(() -> children("yearly").getFirst().status() == JobState.Status.DEAD);
    fallDue("yearly", 100);
    assertThat(children("yearly")).hasSize(2);
  }

  @Test
  void aSilentNodeIsLostItsWorkMovesAndItsHeartbeatBringsItBack() {
    TestNode silent = dc.node(1000);
    dc.run(dc.service("web", 1, "1"));
    dc.deploy("web", silent);
    TestNode other = dc.node(1000);
    dc.sql()
        .sql("UPDATE node_heartbeat SET seen_at = now() - interval '2 hours' WHERE node_id = ?")
        .param(silent.id())
        .update();

    // The servers have not been listening for a whole period yet, so the silence proves nothing.
    checkHeartbeats();
    assertThat(status(silent)).isEqualTo(Node.Status.READY);

    eventually()
        .until(() -> {
          dc.sql()
              .sql("UPDATE server_lease SET unbroken_since = now() - interval '2 hours'")
              .update();
          return status(silent) == Node.Status.DOWN;
        });
    eventually().until(() -> other.work().size() == 1);

    second.bean(NodeSessions.class).heartbeat(silent.credentials());
    assertThat(status(silent)).isEqualTo(Node.Status.READY);
    assertThat(dc.live("web")).extracting(Allocation::node).containsExactly(other.id());
  }

  @Test
  void aSecondAgentForANodeFencesTheFirst() {
    TestNode node = dc.node(1000);
    NodeSessions sessions = second.bean(NodeSessions.class);
    NodeProfile profile = first.bean(Nodes.class).get(node.id()).node().profile();
    var listener = new NodeSessions.Listener("http://127.0.0.1:1", "token", null);

    assertThatExceptionOfType(Refusal.class)
        .isThrownBy(() ->
            sessions.register(
                new NodeSessions.Credentials(node.id(), "guess", 0), profile, listener, ""))
        .extracting(Refusal::kind)
        .isEqualTo(Refusal.Kind.FORBIDDEN);
    sessions.register(asking(node, 0), profile, listener, "");

    assertThatExceptionOfType(Refusal.class)
        .isThrownBy(() -> sessions.heartbeat(node.credentials()))
        .extracting(Refusal::kind)
        .isEqualTo(Refusal.Kind.CONFLICT);
  }

  @Test
  void aRegistrationThatArrivesLateDoesNotFenceTheAgent() {
    TestNode node = dc.node(1000);
    NodeSessions sessions = second.bean(NodeSessions.class);
    NodeProfile profile = first.bean(Nodes.class).get(node.id()).node().profile();
    var live = new NodeSessions.Listener("http://127.0.0.1:1", "live", null);
    var killed = new NodeSessions.Listener("http://127.0.0.1:1", "killed", null);
    assertThat(sessions.register(asking(node, 2), profile, live, "")).isEqualTo(2);

    assertThat(sessions.register(asking(node, 2), profile, live, ""))
        .as("its own repeat")
        .isEqualTo(2);
    assertThatExceptionOfType(NodeSessions.OutOfTurn.class)
        .isThrownBy(() -> sessions.register(asking(node, 2), profile, killed, ""))
        .extracting(NodeSessions.OutOfTurn::current)
        .isEqualTo(2L);

    sessions.heartbeat(asking(node, 2));
    assertThat(sessions.listener(node.id())).contains(live);
  }

  private static NodeSessions.Credentials asking(TestNode node, long generation) {
    return new NodeSessions.Credentials(node.id(), node.credentials().secret(), generation);
  }

  private void fallDue(String name, int secondsAgo) {
    dc.sql()
        .sql("UPDATE job SET next_launch_at = now() - ? * interval '1 second' WHERE id = ?")
        .params(secondsAgo, dc.key(name).id())
        .update();
    TestDatacenter.together(
        6,
        n -> {
          (n % 2 == 0 ? first : second).bean(PeriodicLaunches.class).run();
          return n;
        });
  }

  private void checkHeartbeats() {
    first.beans(PeriodicTask.class).get("heartbeatMonitor").run();
  }

  private List<StoredJob> children(String name) {
    return first.bean(Jobs.class).list("default", dc.key(name).id() + "/periodic-").toList();
  }

  private static Node.Status status(TestNode node) {
    return first.bean(Nodes.class).get(node.id()).node().status();
  }

  @Test
  void onlyOneServerDescribesTheJobsUnlessAnotherIsAskedTo() {
    dc.run(dc.service("counted", 1, "r1"));
    BiPredicate<TestServer, String> describes =
        (server, query) ->
            RestClient.create()
                .get()
                .uri(server.address() + "/v1/metrics" + query)
                .retrieve()
                .requiredBody(String.class)
                .contains(dc.key("counted").id());

    eventually()
        .untilAsserted(() ->
            assertThat(List.of(first, second))
                .filteredOn(server -> describes.test(server, ""))
                .hasSize(1));
    assertThat(List.of(first, second)).allMatch(server -> describes.test(server, "?cluster=true"));
  }
}
