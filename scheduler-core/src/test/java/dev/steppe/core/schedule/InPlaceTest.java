package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.service;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Edits that need no new allocation, and those among them that can change health. */
class InPlaceTest {

  private final JobSpec web =
      service("web").count(3).canaries(1).autoRevert().update("healthy_deadline", "12s");
  private final Scenario cluster = Scenario.withNodes(3);

  @Test
  void aTagEditReachesEveryInstanceAtOnce() {
    List<UUID> before = cluster.running(web).liveIds();

    Outcome outcome = cluster.submit(web.tags("blue"));

    assertThat(outcome.actions())
        .hasSize(3)
        .allMatch(each -> each instanceof Action.UpdateInPlace update && !update.gated());
    assertThat(cluster.liveIds()).isEqualTo(before);
    assertThat(outcome.state().deployment().active()).as("until the nodes have it").isTrue();
    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.SUCCESSFUL);
  }

  @Test
  void aCheckEditRollsInBatchesWithNoCanary() {
    List<UUID> before = cluster.running(web).liveIds();

    cluster.submit(web.checkPath("/ready"));
    assertThat(versions()).containsExactly(1L, 0L, 0L);
    cluster.advance(ofSeconds(10));
    assertThat(versions()).containsExactly(1L, 1L, 0L);
    cluster.advance(ofSeconds(20));

    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.SUCCESSFUL);
    assertThat(cluster.liveIds()).isEqualTo(before);
    assertThat(cluster.lowestHealthyCount()).isEqualTo(3);
  }

  @Test
  @DisplayName("a broken check costs one batch, and is undone at the healthy deadline")
  void aBrokenCheckIsReverted() {
    List<UUID> before = cluster.running(web).liveIds();
    cluster.failHealthChecksOf("/broken");

    cluster.submit(web.checkPath("/broken"));
    cluster.advance(ofSeconds(12));

    assertThat(cluster.deployments().getFirst().description())
        .isEqualTo("Failed due to unhealthy allocations - rolling back to job version 0");
    assertThat(cluster.healthyCount()).isEqualTo(3);
    assertThat(cluster.lowestHealthyCount()).isEqualTo(2);
    assertThat(cluster.liveIds()).isEqualTo(before);
  }

  @Test
  void anOldPassingStatusDoesNotVouchForAnEditedCheck() {
    cluster.running(web).world().agents().takeToStart(_ -> ofMinutes(5));

    cluster.submit(web.checkPath("/ready").update("healthy_deadline", "9m"));
    cluster.advance(ofMinutes(4));

    assertThat(versions()).containsExactly(1L, 0L, 0L);
    assertThat(cluster.counts().healthy()).isZero();
  }

  @Test
  void aRevertRepairsAllBrokenInstancesAtOnce() {
    cluster.running(web).submit(web.checkPath("/flaky"));
    cluster.advance(ofSeconds(20));
    cluster.failHealthChecksOf("/flaky");
    assertThat(cluster.healthyCount()).isZero();

    cluster.order(new Command.Fail(cluster.deployment().id()));

    assertThat(versions()).containsExactly(2L, 2L, 2L);
    assertThat(cluster.healthyCount()).isEqualTo(3);
  }

  @Test
  @DisplayName("a change of migrate makes a version and restarts nothing")
  void aStoredChangeOnlyRelabels() {
    Outcome outcome = cluster.running(web).submit(web.set("migrate", "max_parallel", 2));

    assertThat(outcome.versions()).extracting(JobVersion::number).containsExactly(1L);
    assertThat(outcome.actions()).hasSize(3).allMatch(Action.Relabel.class::isInstance);
  }

  @Test
  @DisplayName("dropping a datacenter replaces only the instances in it")
  void onlyInstancesThatNoLongerFitAreReplaced() {
    var small = Scenario.withNodes(1);
    small.addNode("dc2");
    var spread = service("web").count(2);
    List<Allocation> before = small.running(spread.datacenters("dc1", "dc2")).live();
    assertThat(before).extracting(Allocation::node).doesNotHaveDuplicates();

    small.submit(spread.datacenters("dc1"));

    assertThat(small.actions(Action.UpdateInPlace.class))
        .extracting(each -> each.allocation().node())
        .containsExactly(small.node(1));
    assertThat(small.actions(Action.Replace.class))
        .extracting(Action::reason)
        .containsExactly(
            new Reason(Reason.Kind.NODE_UNFIT, List.of("job.datacenters"), small.node(2)));
  }

  private List<Long> versions() {
    return cluster.live().stream().map(each -> each.intent().version()).toList();
  }
}
