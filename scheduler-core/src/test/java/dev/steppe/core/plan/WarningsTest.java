package dev.steppe.core.plan;

import static dev.steppe.core.plan.Forecasts.plan;
import static dev.steppe.core.plan.Forecasts.submit;
import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.service;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.plan.Plan.Verdict;
import dev.steppe.core.plan.Warning.Kind;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import org.junit.jupiter.api.Test;

class WarningsTest {

  private final JobSpec web = service("web");

  @Test
  void replacingTheOnlyInstanceIsAnOutageUnlessThereIsACanary() {
    var cluster = Scenario.withNodes(2).running(web);

    assertWarns(plan(cluster, web.image("web:2")), Kind.NO_HEALTHY_INSTANCE, "no healthy instance");
    assertThat(plan(cluster, web.image("web:2").canaries(1)).warnings()).isEmpty();
    assertThat(plan(cluster, web.checkPath("/ready")).warnings()).isEmpty();
  }

  @Test
  void aRenameStopsTheWholeGroupWithNoCanary() {
    JobSpec job = web.count(3).canaries(1);
    var cluster = Scenario.withNodes(3).running(job);

    Plan plan = plan(cluster, submit(job.toString().replace("group \"web\"", "group \"www\"")));

    assertWarns(plan, Kind.GROUP_RENAMED, "\"web\"", "\"www\"", "3 instances", "no canary");
    assertThat(plan.totals().describe()).isEqualTo("3 created, 3 stopped");
  }

  @Test
  void theFileUndoesAScale() {
    JobSpec job = web.group("side").group("web");
    var cluster = Scenario.withNodes(3).running(job);
    cluster.scale(2);
    cluster.advance(ofMinutes(1));

    assertWarns(plan(cluster, job), Kind.SCALE_UNDONE, "scaled to 2", "count to 1");
    assertThat(plan(cluster, job.count(2).group("side").count(3)).warnings()).isEmpty();
  }

  @Test
  void aScaleIsRememberedThroughVersionsThatPreserveIt() {
    var cluster = Scenario.withNodes(3).running(web);
    cluster.scale(2);
    cluster.advance(ofMinutes(1));
    cluster.order(new Command.Submit(web.tags("blue").toJob(), true, false));
    cluster.advance(ofMinutes(1));

    assertWarns(plan(cluster, web.tags("blue")), Kind.SCALE_UNDONE, "scaled to 2");
  }

  @Test
  void preservingCountsAfterAScaleIsNoChange() {
    var cluster = Scenario.withNodes(3).running(web.count(3));
    cluster.scale(5);
    cluster.advance(ofMinutes(1));

    Plan plan = plan(cluster, new Command.Submit(web.count(3).toJob(), true, false));

    assertThat(plan.verdict()).isEqualTo(Verdict.NO_CHANGE);
    assertThat(plan.warnings()).isEmpty();
  }

  @Test
  void aVersionThatNeverWentLiveIsPointedOutAndARedeployRetriesIt() {
    JobSpec job = web.count(2).canaries(1);
    var cluster = Scenario.withNodes(3).running(job);
    cluster.failHealthChecksOf("web:2");
    cluster.running(job.image("web:2"));

    assertWarns(
        plan(cluster, job.image("web:2")), Kind.VERSION_NOT_LIVE, "Version 1 never", "redeploy");
    assertThat(plan(cluster, new Command.Redeploy()).totals().describe())
        .isEqualTo("1 canary, 1 replaced");
  }

  @Test
  void theSameJobDuringItsOwnRolloutChangesNothing() {
    JobSpec job = web.count(2).canaries(1);
    var cluster = Scenario.withNodes(3).running(job).running(job.image("web:2"));

    Plan plan = plan(cluster, job.image("web:2"));

    assertThat(plan.verdict()).isEqualTo(Verdict.NO_CHANGE);
    assertWarns(plan, Kind.VERSION_NOT_LIVE, "awaits promotion");
  }

  @Test
  void aFinishedBatchJobHasAlreadyRun() {
    JobSpec job = batch("report");
    var cluster = Scenario.withNodes(1).running(job);
    cluster.finish(cluster.live());

    Plan plan = plan(cluster, job);

    assertThat(plan.verdict()).isEqualTo(Verdict.NO_CHANGE);
    assertWarns(plan, Kind.ALREADY_RAN, "will not run again");
    assertWarns(plan(cluster, job.image("report:2")), Kind.ALREADY_RAN, "starts more");
  }

  @Test
  void aDeploymentThatWouldMissItsDeadlineDoesNotComplete() {
    var cluster = Scenario.withNodes(2).running(web.count(2));

    Plan plan = plan(cluster, web.count(2).image("web:2").update("min_healthy_time", "1h"));

    assertThat(plan.verdict()).isEqualTo(Verdict.WOULD_NOT_COMPLETE);
    assertThat(plan.totals().describe()).isEqualTo("2 replaced");
    assertWarns(plan, Kind.WOULD_STALL, "would not finish");
  }

  @Test
  void aCanaryLosesADiskThatIsHandedOnAndNoSurgeIsAdvisedForIt() {
    JobSpec sticky = web.set("ephemeral_disk", "sticky", true);
    var cluster = Scenario.withNodes(2).running(sticky);

    assertWarns(plan(cluster, sticky.image("web:2").canaries(1)), Kind.DISK_LOST, "empty disks");
    assertThat(plan(cluster, sticky.image("web:2")).warnings())
        .singleElement()
        .asString()
        .doesNotContain("steppe_surge");
  }

  private static void assertWarns(Plan plan, Kind kind, String... phrases) {
    assertThat(plan.warnings()).extracting(Warning::kind).containsExactly(kind);
    assertThat(plan.warnings().getFirst().message()).contains(phrases);
  }

  @Test
  void aReferenceThatWouldNameNothingIsNamedAndOneForAShellOrAProxyIsNot() {
    var cluster = Scenario.withNodes(2).running(web.count(2));

    assertWarns(
        plan(cluster, web.count(2).tags("port=${NOMAD_PORT_htpp}")),
        Kind.UNRESOLVED_REFERENCE,
        "${NOMAD_PORT_htpp}",
        "own text");
    assertWarns(
        plan(cluster, web.count(2).image("${meta.image}")),
        Kind.UNRESOLVED_REFERENCE,
        "${meta.image}",
        "node01");
    assertThat(
            plan(cluster, web.count(2).tags("to=$${1}", "${HOME}", "${node.datacenter}"))
                .warnings())
        .isEmpty();
  }
}
