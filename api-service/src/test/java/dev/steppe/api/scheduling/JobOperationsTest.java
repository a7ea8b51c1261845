package dev.steppe.api.scheduling;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.*;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.Assigned;
import dev.steppe.api.evaluation.Evaluation;
import dev.steppe.api.evaluation.Evaluations;
import dev.steppe.api.job.ClientStatus;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.ScaleEvent;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.Submission;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.membership.NodeOperations;
import dev.steppe.api.node.LastDrain;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.retention.GarbageCollector;
import dev.steppe.api.store.Changes;
import dev.steppe.api.store.Stored;
import dev.steppe.api.store.Topic;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.periodic.Dispatch;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.read.JobReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;

class JobOperationsTest {
  private final TestServer server = TestServer.shared();
  private final Rig rig = new Rig(server);
  private final JobOperations operations = server.bean(JobOperations.class);
  private final JobVersions versions = server.bean(JobVersions.class);
  private final Evaluations evaluations = server.bean(Evaluations.class);

  @Test
  void rollsOutAChangeAndRemembersEveryVersion() {
    TestNode node = rig.node(1000);
    rig.run(rig.service("web", 2, "1"));
    rig.deploy("web", node);

    Applied update = rig.run(rig.service("web", 2, "2"));
    rig.deploy("web", node);

    assertThat(rig.live("web")).extracting(live -> live.intent().version()).containsExactly(1L, 1L);
    assertThat(update.jobModifyIndex()).isEqualTo(rig.job("web").jobModifyIndex());
    assertThat(versions.history(rig.job("web")))
        .extracting(version -> version.value().stable())
        .containsExactly(true, true);
  }

  @Test
  void theSameJobChangesNothingAndItsEvaluationCanStillBeRead() {
    TestNode node = rig.node(1000);
    String hcl = rig.service("web", 2, "1");
    Applied first = rig.run(hcl);
    rig.deploy("web", node);
    long index = server.bean(Changes.class).index(Topic.job(rig.key("web")));

    Applied again = rig.run(hcl);

    assertThat(again.noChanges()).isTrue();
    assertThat(again.jobModifyIndex()).isEqualTo(first.jobModifyIndex());
    assertThat(server.bean(Changes.class).index(Topic.job(rig.key("web")))).isEqualTo(index);
    Evaluation evaluation = evaluations.get(again.evaluation()).value();
    assertThat(evaluation.status()).isEqualTo(Evaluation.Status.COMPLETE);
    assertThat(evaluation.deployment()).isNull();
    assertThat(evaluations.list("default", again.evaluation().toString().substring(0, 8)))
        .extracting(Stored::value)
        .containsExactly(evaluation);
    assertThat(evaluations.ofJob(rig.key("web")))
        .extracting(found -> found.value().id())
        .containsExactly(first.evaluation());
  }

  @Test
  void aNoOpNamesTheDeploymentThatIsStillUnderWay() {
    rig.node(1000);
    Applied first = rig.run(rig.service("web", 1, "1"));

    Applied again = rig.run(rig.service("web", 1, "1"));

    assertThat(evaluations.get(again.evaluation()).value().deployment())
        .isEqualTo(first.outcome().state().deployment().id());
  }

  @Test
  void newTextForTheSameJobReplacesOnlyTheText() {
    rig.node(1000);
    rig.run(rig.service("web", 1, "1"));
    String commented = "# reviewed\n" + rig.service("web", 1, "1");

    assertThat(rig.run(commented).noChanges()).isTrue();

    assertThat(versions.history(rig.job("web"))).hasSize(1);
    assertThat(versions.source(rig.job("web").versionKey(0)))
        .map(Submission::source)
        .contains(commented);
  }

  @Test
  void aStopInheritsTheSourceAndAScaleDoesNot() {
    TestNode node = rig.node(1000);
    rig.run(rig.service("web", 1, "1"));
    rig.deploy("web", node);

    operations.stop(rig.key("web"), new Command.Stop(false), false);
    operations.submit(new JobSubmit(JobReader.read(rig.service("web", 1, "1"))));
    rig.deploy("web", node);
    operations.scale(rig.key("web"), new Command.Scale("app", 2), null, "busy", Map.of());

    StoredJob job = rig.job("web");
    assertThat(List.of(1, 2, 3))
        .map(number -> versions.source(job.versionKey(number)).isPresent())
        .containsExactly(true, true, false);
    assertThat(versions.scaleEvents(job, 10))
        .extracting(Stored::value)
        .containsExactly(new ScaleEvent("app", 1, 2, "busy", Map.of()));
  }

  @Test
  void whatWaitsForRoomGetsItByPriority() {
    rig.run(rig.hcl("low", "priority = 10", 1, "1"));
    rig.run(rig.hcl("high", "priority = 90", 1, "1"));
    rig.run(rig.hcl("middle", "priority = 50", 1, "1"));
    UUID blocked = rig.job("high").blockedBy();
    assertThat(evaluations.get(blocked).value().status()).isEqualTo(Evaluation.Status.BLOCKED);

    TestNode node = rig.node(100);

    eventually().until(() -> rig.live("high").size() == 1);
    assertThat(evaluations.get(blocked).value().status()).isEqualTo(Evaluation.Status.COMPLETE);

    operations.stop(rig.key("high"), new Command.Stop(false), false);
    node.obey();

    eventually().until(() -> rig.live("middle").size() == 1);
    assertThat(rig.live("low")).isEmpty();
  }

  @Test
  void jobsThatRaceForANodeDoNotOvercommitIt() {
    TestNode node = rig.node(500);

    Rig.together(20, n -> rig.run(rig.service("racer" + n, 1, "1")));

    assertThat(node.work()).hasSize(5);
  }

  @Test
  void theSchemaRefusesASecondAllocationInASlot() {
    rig.node(1000);
    rig.run(rig.service("web", 2, "1"));

    assertThatExceptionOfType(DataIntegrityViolationException.class)
        .isThrownBy(() ->
            rig.sql()
                .sql("UPDATE allocation SET held_slot = 'REGULAR/0' WHERE job_id = ?")
                .param(rig.key("web").id())
                .update());
  }

  @Test
  void aPurgedJobStartsAnewWhileItsOldTasksAreStillStopping() {
    TestNode node = rig.node(1000);
    rig.run(rig.service("web", 1, "1"));
    rig.deploy("web", node);

    Applied purge = operations.stop(rig.key("web"), new Command.Stop(false), true);
    assertThat(server.bean(Jobs.class).find(rig.key("web"))).isEmpty();
    assertThat(evaluations.find(purge.evaluation())).isPresent();
    rig.run(rig.service("web", 1, "2"));

    assertThat(versions.history(rig.job("web"))).hasSize(1);
    assertThat(node.work())
        .extracting(
            work -> work.job().groups().getFirst().tasks().getFirst().env().get("RELEASE"),
            work -> work.allocation().intent().desired())
        .containsExactlyInAnyOrder(tuple("1", Intent.Desired.STOP), tuple("2", Intent.Desired.RUN));
  }

  @Test
  void aDrainEndsOnlyOnceTheLastTaskHasExited() {
    TestNode old = rig.node(1000);
    rig.run(rig.service("web", 1, "1"));
    rig.deploy("web", old);
    TestNode fresh = rig.node(1000);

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
    rig.node(1000);
    rig.run(rig.hcl("logs", "type = \"system\"", 1, "1"));

    TestNode later = rig.node(1000);

    eventually().until(() -> later.work().size() == 1);
    assertThat(rig.live("logs")).hasSize(2);
  }

  @Test
  void aLateOrForeignReportChangesNothing() {
    TestNode node = rig.node(1000);
    rig.run(rig.hcl("once", "type = \"batch\"", 1, "1"));
    Assigned work = node.work().getFirst();

    rig.node(1000).report(work, Report.Status.FAILED);
    node.report(work, Report.Status.COMPLETE);
    node.report(work, Report.Status.RUNNING);

    assertThat(server.bean(Allocations.class).get(work.stored().id()).status())
        .isEqualTo(ClientStatus.COMPLETE);
    eventually().until(() -> rig.job("once").status() == JobState.Status.DEAD);
  }

  @Test
  void garbageCollectionKeepsWhatStopsABatchJobFromRunningAgain() {
    TestNode node = rig.node(1000);
    rig.run(rig.service("web", 1, "1"));
    rig.run(rig.service("gone", 1, "1"));
    rig.deploy("web", node);
    rig.run(rig.service("web", 1, "2"));
    UUID purged = rig.job("gone").incarnation();
    operations.stop(rig.key("gone"), new Command.Stop(false), true);
    rig.deploy("web", node);
    rig.run(rig.hcl("once", "type = \"batch\"", 1, "1"));
    node.work().stream()
        .filter(work -> work.job().type() == JobType.BATCH)
        .forEach(work -> node.report(work, Report.Status.COMPLETE));

    server.bean(GarbageCollector.class).collectNow();

    assertThat(server.bean(Allocations.class).onNode(node.id()))
        .extracting(kept -> kept.allocation().job())
        .containsExactlyInAnyOrder(rig.key("web"), rig.key("once"));
    assertThat(evaluations.ofJob(rig.key("web"))).hasSize(1);
    assertThat(versions.history(rig.job("web"))).hasSize(2);
    assertThat(versions.find(new VersionKey(purged, 0))).isEmpty();
    assertThat(rig.run(rig.hcl("once", "type = \"batch\"", 1, "1")).noChanges()).isTrue();
  }

  @Test
  void dispatchesWithOneTokenMakeOneChildWhichIsCollectedOnceDead() {
    TestNode node = rig.node(1000);
    rig.run(rig.hcl("report", "type = \"batch\"\nparameterized {}", 1, "1"));

    var dispatched =
        Rig.together(
            8,
            _ ->
                server
                    .bean(ChildJobs.class)
                    .dispatch(rig.key("report"), new Dispatch("", Map.of(), "", 0), "march"));

    JobKey child = dispatched.getFirst().child().key();
    assertThat(dispatched).extracting(each -> each.child().key()).containsOnly(child);
    assertThat(dispatched).filteredOn(each -> each.applied() != null).hasSize(1);

    node.report(node.work().getFirst(), Report.Status.COMPLETE);
    eventually()
        .until(() -> server.bean(JobSummaries.class).of(rig.job("report")).children().dead() == 1);
    server.bean(GarbageCollector.class).collectNow();
    assertThat(server.bean(Jobs.class).list("default", rig.key("report").id()))
        .extracting(StoredJob::key)
        .containsExactly(rig.key("report"));
  }
}
