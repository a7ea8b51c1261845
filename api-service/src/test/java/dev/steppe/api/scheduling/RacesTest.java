package dev.steppe.api.scheduling;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.namespace.Namespace;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.node.NodeWriter;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.retention.GarbageCollector;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.read.JobReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Rare interleavings, each played one step at a time. */
class RacesTest {
  private final TestServer server = TestServer.shared();
  private final TestDatacenter dc = new TestDatacenter(server);

  @Test
  void aWorkerThatOutlivedItsLeaseDoesNotSwallowALaterTrigger() {
    EvaluationQueue queue = server.bean(EvaluationQueue.class);
    dc.run(dc.hcl("idle", "type = \"batch\"\nparameterized {}", 1, "1"));
    StoredJob job = dc.job("idle");
    Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
    queue.add(job.incarnation(), Trigger.TIMER, tomorrow);
    var slow = new EvaluationQueue.Lease(job.key(), Trigger.TIMER, generation(job).orElseThrow());
    queue.release(slow, null);
    assertThat(generation(job)).as("once another worker has served it").isEmpty();
    queue.add(job.incarnation(), Trigger.TIMER, tomorrow);

    queue.release(slow, null);

    assertThat(generation(job)).isPresent();
  }

  @Test
  void aDecisionDoesNotBringBackAnAllocationThatWasCollectedMeanwhile() {
    TestNode node = dc.node(1000);
    dc.run(dc.hcl("work", "type = \"batch\"", 2, "1"));
    dc.run(dc.hcl("work", "type = \"batch\"", 1, "1"));
    AssignedAllocation stopping =
        node.work().stream().filter(work -> !work.allocation().live()).findAny().orElseThrow();
    JobSnapshot seen = server.bean(Decisions.class).look(dc.key("work"));
    var command = new Command.Stop(true);
    var stop = Decision.requested(seen.decide(command), command, List.of());

    node.report(stopping, Report.Status.COMPLETE);
    server.bean(GarbageCollector.class).collectNow();

    assertThatThrownBy(() ->
            server
                .bean(Commits.class)
                .call(commit ->
                    server
                        .bean(DecisionWriter.class)
                        .write(commit, List.of(new PendingDecision(seen, stop, Caller.current())))
                        .getFirst()
                        .applied()))
        .isInstanceOf(StaleSnapshotException.class);
    assertThat(server.bean(Allocations.class).find(stopping.stored().id())).isEmpty();
  }

  @Test
  void aLostAllocationIsNotCollectedWhileItsReplacementWaitsForItToExit() {
    TestNode node = dc.node(1000);
    dc.run(dc.service("web", 1, "1"));
    node.obey();
    AssignedAllocation lost = node.work().getFirst();
    setStatus(node, Node.Status.DOWN);
    eventually().until(() -> node.work().isEmpty());
    setStatus(node, Node.Status.READY);
    eventually().until(() -> node.work().stream().anyMatch(each -> each.allocation().withheld()));

    server.bean(GarbageCollector.class).collectNow();
    assertThat(server.bean(Allocations.class).find(lost.stored().id())).isPresent();

    node.report(
        server
            .bean(Allocations.class)
            .assigned(List.of(server.bean(Allocations.class).get(lost.stored().id())))
            .getFirst(),
        Report.Status.COMPLETE);
    eventually().until(() -> node.work().stream().noneMatch(each -> each.allocation().withheld()));
  }

  private void setStatus(TestNode node, Node.Status status) {
    server
        .bean(Commits.class)
        .run(commit ->
            server
                .bean(NodeWriter.class)
                .write(
                    commit,
                    server.bean(Nodes.class).get(node.id()).node().withStatus(status, commit.now()),
                    null));
  }

  @Test
  void decisionsThatShareACommitCannotTakeTheSameRoom() {
    dc.node(150);
    List<PendingDecision> batch = List.of(submit("one"), submit("two"), submit("one"));

    List<PendingDecision.Fate> fates =
        server
            .bean(Commits.class)
            .call(commit -> server.bean(DecisionWriter.class).write(commit, batch));

    assertThat(fates.getFirst().applied().newVersion()).isTrue();
    assertThatThrownBy(fates.get(1)::applied)
        .isInstanceOf(StaleSnapshotException.class)
        .hasMessageContaining("memory");
    assertThatThrownBy(fates.get(2)::applied)
        .isInstanceOf(StaleSnapshotException.class)
        .hasMessage("the job changed");
    assertThat(dc.live("one")).hasSize(1);
    assertThat(server.bean(Jobs.class).find(dc.key("two"))).isEmpty();
  }

  @Test
  void aNewNodeDoesNotKeepAWorkerBusyWithAFinishedJobWhoseNamespaceIsGone() {
    Namespaces namespaces = server.bean(Namespaces.class);
    Jobs jobs = server.bean(Jobs.class);
    var key = new JobKey(dc.datacenter, dc.key("once").id());
    namespaces.apply(new Namespace(key.namespace(), "", Map.of()));
    TestNode node = dc.node(1000);
    dc.run(
        dc.hcl(
            "once", "type = \"sysbatch\"\nnamespace = \"%s\"".formatted(key.namespace()), 1, "1"));
    node.report(node.work().getFirst(), Report.Status.COMPLETE);
    eventually().until(() -> jobs.get(key).status() == JobState.Status.DEAD);
    namespaces.delete(key.namespace());

    TestNode newcomer = dc.node(1000);

    eventually().until(() -> generation(jobs.get(key)).isEmpty());
    assertThat(newcomer.work()).isEmpty();
  }

  @Test
  void jobsThatAreDecidedTogetherSeeEachOthersPlacementsAndShareACommit() {
    dc.node(250);

    List<Outcome> outcomes =
        server
            .bean(Decisions.class)
            .takeTogether(
                Caller.SERVER,
                List.of(dc.key("one"), dc.key("two"), dc.key("three")),
                this::submitted);

    assertThat(outcomes).map(outcome -> outcome.allocations().size()).containsExactly(1, 1, 0);
    assertThat(dc.job("one").createIndex()).isEqualTo(dc.job("three").createIndex());
  }

  @Test
  void thoseAfterOneThatWasOvertakenAreLeftToBeDecidedAgain() {
    dc.node(1000);

    List<Outcome> outcomes =
        server
            .bean(Decisions.class)
            .takeTogether(
                Caller.SERVER,
                List.of(dc.key("one"), dc.key("two"), dc.key("three")),
                seen -> {
                  if (seen.key().equals(dc.key("two"))) {
                    dc.run(dc.service("two", 2, "2"));
                  }
                  return submitted(seen);
                });

    assertThat(outcomes).map(outcome -> outcome.state().key()).containsExactly(dc.key("one"));
    assertThat(dc.live("two")).hasSize(2);
  }

  private Decision submitted(JobSnapshot seen) {
    String name = seen.key().id().substring(0, seen.key().id().indexOf('-'));
    var command = new Command.Submit(JobReader.read(dc.service(name, 1, "1")));
    return Decision.requested(seen.decide(command), command, List.of());
  }

  private PendingDecision submit(String name) {
    JobSnapshot seen = server.bean(Decisions.class).look(dc.key(name));
    return new PendingDecision(seen, submitted(seen), Caller.current());
  }

  private Optional<Long> generation(StoredJob job) {
    return dc.sql()
        .sql("SELECT generation FROM evaluation_queue WHERE job_id = ?")
        .param(job.key().id())
        .query(Long.class)
        .optional();
  }

  @Test
  void aSavedPlanIsNotSimulatedUnderTheLockAndHoldsThereOnlyIfItBeginsAsChecked() {
    dc.node(150);
    var resolved =
        new ResolvedCommand(new Command.Submit(JobReader.read(dc.service("one", 1, "1"))));
    Decisions decisions = server.bean(Decisions.class);
    Plans plans = server.bean(Plans.class);
    Plans.Review review =
        plans.review(
            plans
                .plan(Caller.UNRESTRICTED, decisions.look(dc.key("one")), resolved, null)
                .digest());
    var underLock = new ArrayList<Boolean>();
    JobSnapshot overtaken = decisions.look(dc.key("one"));
    assertThat(review.decide(overtaken, resolved).outcome().actions()).hasSize(1);
    assertThat(review.decideAgain(overtaken, resolved).outcome().actions()).hasSize(1);
    dc.run(dc.service("two", 1, "1"));

    assertThatThrownBy(() ->
            decisions.take(
                Caller.UNRESTRICTED,
                dc.key("one"),
                _ -> {
                  underLock.add(TransactionSynchronizationManager.isActualTransactionActive());
                  return review.decide(overtaken, resolved);
                },
                snapshot -> review.decideAgain(snapshot, resolved)))
        .hasMessageContaining("while the plan was being checked");

    assertThat(underLock).containsExactly(false, false, false);
    assertThat(server.bean(Jobs.class).find(dc.key("one"))).isEmpty();
  }
}
