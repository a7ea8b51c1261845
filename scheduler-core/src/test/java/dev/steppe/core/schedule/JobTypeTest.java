package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.sysbatch;
import static dev.steppe.core.simulation.JobSpec.system;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Batch, system and sysbatch jobs, and jobs that only launch others. */
class JobTypeTest {

  private final JobSpec report = batch("report").count(2);
  private final JobSpec logs = system("logs");
  private final Scenario cluster = Scenario.withNodes(3);

  @Test
  @DisplayName("a finished batch job never runs again for the same file")
  void aFinishedBatchJobStaysFinished() {
    var job =
        report
            .job("constraint", "attribute", "${attr.kernel.name}")
            .job("constraint", "value", "linux")
            .set("constraint", "attribute", "${node.datacenter}")
            .set("constraint", "value", "dc1");
    cluster.running(job).finish(cluster.live());
    cluster.world().collectGarbage();
    cluster.lose(cluster.node(1));

    for (int run = 0; run < 5; run++) {
      assertThat(cluster.submit(job).changed()).isFalse();
    }
    assertThat(cluster.state().status()).isEqualTo(JobState.Status.DEAD);
    assertThat(cluster.state().deployment()).isNull();
  }

  @Test
  void aChangedBatchJobRunsAgainButAHigherCountOnlyAdds() {
    cluster.running(report).finish(cluster.live());

    cluster.submit(report.count(3));
    assertThat(cluster.live()).extracting(Allocation::slot).containsExactly(2);
    cluster.submit(report.count(3).image("report:2"));

    assertThat(cluster.runningImages()).containsExactly("report:2", "report:2", "report:2");
  }

  @Test
  void aFailedBatchInstanceIsTriedOnceMore() {
    cluster.crashOnStart("report:1");

    cluster.submit(report.count(1));
    cluster.advance(ofHours(1));

    assertThat(cluster.state().allocations()).hasSize(2);
    assertThat(cluster.state().status()).isEqualTo(JobState.Status.DEAD);
  }

  @Test
  void aPeriodicParentPlacesNothing() {
    Outcome outcome = cluster.submit(report.job("periodic", "crons", List.of("@daily")));

    assertThat(outcome.allocations()).isEmpty();
    assertThat(outcome.state().status()).isEqualTo(JobState.Status.RUNNING);
    assertThatThrownBy(() -> cluster.submit(report)).hasMessageContaining("periodic block");
  }

  @Test
  void aSystemJobFollowsTheNodes() {
    cluster.running(logs.datacenters("dc1"));

    UUID joined = cluster.addNode();
    cluster.addNode("dc2");
    cluster.lose(cluster.node(1));
    assertThat(nodes()).containsExactly(cluster.node(2), cluster.node(3), joined);

    cluster.regain(cluster.node(1));
    assertThat(nodes()).hasSize(4);
    assertThat(cluster.deployments()).isEmpty();
  }

  @Test
  void aSystemJobLeavesNodesThatNoLongerQualify() {
    UUID inDc2 = cluster.addNode("dc2");
    cluster.running(logs);

    cluster.submit(logs.datacenters("dc2"));

    assertThat(nodes()).containsExactly(inDc2);
    assertThat(cluster.actions(Action.Stop.class))
        .hasSize(3)
        .allMatch(stop -> stop.reason().kind() == Reason.Kind.NODE_UNFIT);
  }

  @Test
  void aSystemVersionThatRunsNowhereIsNoSuccess() {
    cluster.running(logs);

    cluster.running(logs.datacenters("dc9").autoRevert());

    assertThat(cluster.state().current().origin().kind()).isEqualTo(Origin.Kind.AUTO_REVERT);
    assertThat(cluster.live()).hasSize(3);
  }

  @Test
  void aFailedSystemInstanceOnAnIneligibleNodeStillHoldsUpItsRollout() {
    cluster.running(logs).crashOnStart("logs:2");
    cluster.submit(logs.image("logs:2"));

    cluster.setEligible(cluster.node(1), false);
    cluster.advance(ofMinutes(5));

    assertThat(cluster.runningImages()).containsExactly("logs:1", "logs:1");
  }

  @Test
  void stoppingAnUnprovenSystemInstanceDoesNotLetItsVersionSpread() {
    cluster.running(logs).failHealthChecksOf("logs:2");
    cluster.submit(logs.image("logs:2"));

    cluster.stop(cluster.live().getFirst());
    cluster.advance(ofMinutes(5));

    assertThat(cluster.runningImages()).containsExactly("logs:1", "logs:1");
  }

  @Test
  void aFailedSystemInstanceReturnsWithItsNodeOrWithARun() {
    cluster.running(logs).crash(cluster.live());
    cluster.advance(ofHours(1));
    assertThat(cluster.live()).isEmpty();

    cluster.lose(cluster.node(1));
    cluster.regain(cluster.node(1));
    assertThat(nodes()).containsExactly(cluster.node(1));
    cluster.submit(logs);

    assertThat(cluster.live()).hasSize(3);
  }

  @Test
  void aSystemUpdateIsStaggered() {
    cluster.running(logs).submit(logs.image("logs:2").update("stagger", "15m"));

    cluster.advance(ofMinutes(14));
    assertThat(cluster.runningImages()).containsExactly("logs:2", "logs:1", "logs:1");
    cluster.advance(ofMinutes(17));

    assertThat(cluster.runningImages()).containsOnly("logs:2");
    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.SUCCESSFUL);
  }

  @Test
  void anIneligibleNodeCatchesUpWithASystemUpdateLater() {
    cluster.running(logs).setEligible(cluster.node(1), false);

    cluster.running(logs.image("logs:2"));
    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.SUCCESSFUL);
    assertThat(cluster.runningImages()).containsExactly("logs:1", "logs:2", "logs:2");
    cluster.setEligible(cluster.node(1), true);

    assertThat(cluster.runningImages()).containsOnly("logs:2");
  }

  @Test
  @DisplayName("however often a system job is evaluated, each group has one update in flight")
  void evaluationsDoNotHurryASystemUpdate() {
    var both = logs.group("metrics");
    cluster.running(both).submit(both.image("metrics:2").group("logs").image("logs:2"));

    cluster.evaluate();
    cluster.evaluate();

    assertThat(cluster.runningImages())
        .containsExactly("logs:2", "logs:1", "logs:1", "metrics:2", "metrics:1", "metrics:1");
  }

  @Test
  @DisplayName("a system instance that was stopped by hand returns when the job is run again")
  void aStoppedSystemInstanceWaitsForARun() {
    cluster.running(logs).stop(cluster.live().getFirst());
    cluster.advance(ofHours(1));
    assertThat(cluster.live()).hasSize(2);

    Outcome outcome = cluster.submit(logs);

    assertThat(outcome.actions()).singleElement().isInstanceOf(Action.Place.class);
    assertThat(outcome.versions()).isEmpty();
  }

  @Test
  void aSysbatchJobRunsOnceOnEachNode() {
    cluster.running(sysbatch("patch")).finish(cluster.live());
    assertThat(cluster.state().status()).isEqualTo(JobState.Status.DEAD);

    cluster.lose(cluster.node(1));
    cluster.regain(cluster.node(1));
    cluster.drain(cluster.node(2), Duration.ZERO);
    cluster.setEligible(cluster.node(2), true);
    cluster.submit(sysbatch("patch"));
    UUID joined = cluster.addNode();

    assertThat(nodes()).containsExactly(joined);
  }

  private List<UUID> nodes() {
    return cluster.live().stream().map(Allocation::node).toList();
  }
}
