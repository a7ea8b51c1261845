package dev.steppe.api.scheduling;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.evaluation.Evaluation;
import dev.steppe.api.evaluation.Evaluations;
import dev.steppe.api.job.ClientStatus;
import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobSource;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.ScaleEvent;
import dev.steppe.api.job.ScaleEvents;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.node.LastDrain;
import dev.steppe.api.node.NodeOperations;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.db.CreationOrder;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.retention.GarbageCollector;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.periodic.Dispatch;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.JobType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;

class JobOperationsTest {
  private final TestServer server = TestServer.shared();
  private final TestDatacenter dc = new TestDatacenter(server);
  private final JobVersions versions = server.bean(JobVersions.class);
  private final Evaluations evaluations = server.bean(Evaluations.class);

  @Test
  void rollsOutAChangeAndRemembersEveryVersion() {
    TestNode node = dc.node(1000);
    dc.run(dc.service("web", 2, "1"));
    dc.deploy("web", node);

    CommandResult update = dc.run(dc.service("web", 2, "2"));
    dc.deploy("web", node);

    assertThat(dc.live("web")).extracting(live -> live.intent().version()).containsExactly(1L, 1L);
    assertThat(update.jobModifyIndex()).isEqualTo(dc.job("web").jobModifyIndex());
    assertThat(versions.history(dc.job("web"), 0, 100))
        .extracting(JobVersions.Outline::stable)
        .containsExactly(true, true);
  }

  @Test
  void theSameJobChangesNothingAndItsEvaluationCanStillBeRead() {
    TestNode node = dc.node(1000);
    String hcl = dc.service("web", 2, "1");
    CommandResult first = dc.run(hcl);
    dc.deploy("web", node);
    long index = server.bean(Topics.class).index(Topic.job(dc.key("web")));

    CommandResult again = dc.run(hcl);

    assertThat(again.noChanges()).isTrue();
    assertThat(again.jobModifyIndex()).isEqualTo(first.jobModifyIndex());
    assertThat(server.bean(Topics.class).index(Topic.job(dc.key("web")))).isEqualTo(index);
    Evaluation evaluation = evaluations.get(again.evaluation()).value();
    assertThat(evaluation.status()).isEqualTo(Evaluation.Status.COMPLETE);
    assertThat(evaluation.deployment()).isNull();
    assertThat(
            evaluations.list(
                "default",
                again.evaluation().toString().substring(0, 8),
                CreationOrder.OLDEST_FIRST))
        .extracting(Stored::value)
        .containsExactly(evaluation);
    assertThat(evaluations.ofJob(dc.key("web")))
        .extracting(found -> found.value().id())
        .containsExactly(first.evaluation());
  }

  @Test
  void aNoOpNamesTheDeploymentThatIsStillUnderWay() {
    dc.node(1000);
    CommandResult first = dc.run(dc.service("web", 1, "1"));

    CommandResult again = dc.run(dc.service("web", 1, "1"));

    assertThat(evaluations.get(again.evaluation()).value().deployment())
        .isEqualTo(first.outcome().state().deployment().id());
  }

  @Test
  void newTextForTheSameJobReplacesOnlyTheText() {
    dc.node(1000);
    dc.run(dc.service("web", 1, "1"));
    String commented = "# reviewed\n" + dc.service("web", 1, "1");

    assertThat(dc.run(commented).noChanges()).isTrue();

    assertThat(versions.history(dc.job("web"), 0, 100)).hasSize(1);
    assertThat(versions.source(dc.job("web").versionKey(0)))
        .map(JobSource::source)
        .contains(commented);
  }

  @Test
  void aStopInheritsTheSourceAndAScaleDoesNot() {
    TestNode node = dc.node(1000);
    dc.run(dc.service("web", 1, "1"));
    dc.deploy("web", node);

    dc.execute("web", new JobCommand.Stop(false, false));
    TestDatacenter.submit(server, dc.service("web", 1, "1"), null);
    dc.deploy("web", node);
    dc.execute("web", new JobCommand.Scale(new Command.Scale("app", 2), "busy", Map.of()));

    StoredJob job = dc.job("web");
    assertThat(List.of(1, 2, 3))
        .map(number -> versions.source(job.versionKey(number)).isPresent())
        .containsExactly(true, true, false);
    assertThat(server.bean(ScaleEvents.class).of(job))
        .extracting(Stored::value)
        .containsExactly(new ScaleEvent("app", 1, 2, "busy", Map.of(), false));
  }

  @Test
  void whatWaitsForRoomGetsItByPriority() {
    dc.run(dc.hcl("low", "priority = 10", 1, "1"));
    dc.run(dc.hcl("high", "priority = 90", 1, "1"));
    dc.run(dc.hcl("middle", "priority = 50", 1, "1"));
    UUID blocked = dc.job("high").blockedBy();
    assertThat(evaluations.get(blocked).value().status()).isEqualTo(Evaluation.Status.BLOCKED);

    TestNode node = dc.node(100);

    eventually().until(() -> dc.live("high").size() == 1);
    assertThat(evaluations.get(blocked).value().status()).isEqualTo(Evaluation.Status.COMPLETE);

    dc.execute("high", new JobCommand.Stop(false, false));
    node.obey();

    eventually().until(() -> dc.live("middle").size() == 1);
    assertThat(dc.live("low")).isEmpty();
  }

  @Test
  void jobsThatRaceForANodeDoNotOvercommitIt() {
    TestNode node = dc.node(500);

    TestDatacenter.together(20, n -> dc.run(dc.service("racer" + n, 1, "1")));

    assertThat(node.work()).hasSize(5);
  }

  @Test
  void theSchemaRefusesASecondAllocationInASlot() {
    dc.node(1000);
    dc.run(dc.service("web", 2, "1"));

    assertThatExceptionOfType(DataIntegrityViolationException.class)
        .isThrownBy(() ->
            dc.sql()
                .sql("UPDATE allocation SET held_slot = 'REGULAR/0' WHERE job_id = ?")
                .param(dc.key("web").id())
                .update());
  }

  @Test
  void aPurgedJobStartsAnewWhileItsOldTasksAreStillStopping() {
    TestNode node = dc.node(1000);
    dc.run(dc.service("web", 1, "1"));
    dc.deploy("web", node);

    CommandResult purge = dc.execute("web", new JobCommand.Stop(false, true));
    assertThat(server.bean(Jobs.class).find(dc.key("web"))).isEmpty();
    assertThat(evaluations.find(purge.evaluation())).isPresent();
    dc.run(dc.service("web", 1, "2"));

    assertThat(versions.history(dc.job("web"), 0, 100)).hasSize(1);
    assertThat(node.work())
        .extracting(
            work -> work.job().groups().getFirst().tasks().getFirst().env().get("RELEASE"),
            work -> work.allocation().intent().desired())
        .containsExactlyInAnyOrder(tuple("1", Intent.Desired.STOP), tuple("2", Intent.Desired.RUN));
  }

  @Test
  void aDrainEndsOnlyOnceTheLastTaskHasExited() {
    TestNode old = dc.node(1000);
    dc.run(dc.service("web", 1, "1"));
    dc.deploy("web", old);
    TestNode fresh = dc.node(1000);

    server
        .bean(NodeOperations.class)
        .drain(old.id(), Duration.ofHours(1), false, Map.of("message", "kernel"));

    eventually().until(() -> fresh.work().size() == 1);
    assertThat(server.bean(Nodes.class).get(old.id()).node().drain()).isNotNull();
    old.obey();
    eventually().until(() -> server.bean(Nodes.class).get(old.id()).node().drain() == null);
    StoredNode drained = server.bean(Nodes.class).get(old.id());
    assertThat(drained.node().eligible()).isFalse();
    assertThat(drained.lastDrain())
        .extracting(LastDrain::status, LastDrain::meta)
        .containsExactly(LastDrain.Status.COMPLETE, Map.of("message", "kernel"));
  }

  @Test
  void aSystemJobReachesANodeThatJoinsLater() {
    dc.node(1000);
    dc.run(dc.hcl("logs", "type = \"system\"", 1, "1"));

    TestNode later = dc.node(1000);

    eventually().until(() -> later.work().size() == 1);
    assertThat(dc.live("logs")).hasSize(2);
  }

  @Test
  void aLateOrForeignReportChangesNothing() {
    TestNode node = dc.node(1000);
    dc.run(dc.hcl("once", "type = \"batch\"", 1, "1"));
    AssignedAllocation work = node.work().getFirst();

    dc.node(1000).report(work, Report.Status.FAILED);
    node.report(work, Report.Status.COMPLETE);
    node.report(work, Report.Status.RUNNING);

    assertThat(server.bean(Allocations.class).get(work.stored().id()).status())
        .isEqualTo(ClientStatus.COMPLETE);
    eventually().until(() -> dc.job("once").status() == JobState.Status.DEAD);
  }

  @Test
  void garbageCollectionKeepsWhatStopsABatchJobFromRunningAgain() {
    TestNode node = dc.node(1000);
    dc.run(dc.service("web", 1, "1"));
    dc.run(dc.service("gone", 1, "1"));
    dc.deploy("web", node);
    dc.run(dc.service("web", 1, "2"));
    UUID purged = dc.job("gone").incarnation();
    dc.execute("gone", new JobCommand.Stop(false, true));
    dc.deploy("web", node);
    dc.run(dc.hcl("once", "type = \"batch\"", 1, "1"));
    node.work().stream()
        .filter(work -> work.job().type() == JobType.BATCH)
        .forEach(work -> node.report(work, Report.Status.COMPLETE));

    server.bean(GarbageCollector.class).collectNow();

    assertThat(server.bean(Allocations.class).onNode(node.id()))
        .extracting(kept -> kept.allocation().job())
        .containsExactlyInAnyOrder(dc.key("web"), dc.key("once"));
    assertThat(evaluations.ofJob(dc.key("web"))).hasSize(1);
    assertThat(versions.history(dc.job("web"), 0, 100)).hasSize(2);
    assertThat(versions.find(new VersionKey(purged, 0))).isEmpty();
    assertThat(dc.run(dc.hcl("once", "type = \"batch\"", 1, "1")).noChanges()).isTrue();
  }

  @Test
  void dispatchesWithOneTokenMakeOneChildWhichIsCollectedOnceDead() {
    TestNode node = dc.node(1000);
    dc.run(dc.hcl("report", "type = \"batch\"\nparameterized {}", 1, "1"));

    var dispatched =
        TestDatacenter.together(
            8,
            _ ->
                dc.execute(
                    "report",
                    new JobCommand.DispatchChild(new Dispatch("", Map.of(), "", 0), "march")));

    JobKey child = dispatched.getFirst().job();
    assertThat(dispatched).extracting(each -> each.job()).containsOnly(child);
    assertThat(dispatched).filteredOn(CommandResult::newVersion).hasSize(1);

    node.report(node.work().getFirst(), Report.Status.COMPLETE);
    eventually()
        .until(() -> server.bean(JobSummaries.class).of(dc.job("report")).children().dead() == 1);
    server.bean(GarbageCollector.class).collectNow();
    assertThat(server.bean(Jobs.class).list("default", dc.key("report").id()))
        .extracting(StoredJob::key)
        .containsExactly(dc.key("report"));
  }
}
