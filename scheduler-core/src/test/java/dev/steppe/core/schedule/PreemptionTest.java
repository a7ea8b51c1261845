package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.service;
import static dev.steppe.core.simulation.JobSpec.system;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Each node has 1,000 MB and two GPUs. */
class PreemptionTest {
  private static final JobSpec URGENT = service("urgent").priority(80);

  @Test
  void nothingIsEvictedUntilTheOperatorAllowsItAndTheVictimReturnsWhenThereIsRoom() {
    var cluster = Scenario.withNodes(1).running(service("low").count(2).memory(500));
    cluster.submit(URGENT.memory(500));
    assertThat(live(cluster, "urgent")).isEmpty();

    allow(cluster).advance(ofMinutes(1));

    assertThat(live(cluster, "urgent")).hasSize(1);
    assertThat(evicted(cluster))
        .singleElement()
        .extracting(action -> action.reason().describe())
        .isEqualTo("a job of higher priority needs its room: urgent");
    cluster.order(new Command.Stop(false));
    assertThat(live(cluster, "low")).hasSize(2);
  }

  @Test
  void nobodyIsEvictedForRoomThatTheBudgetWouldNeverComplete() {
    var cluster = allow(Scenario.withNodes(1).running(service("low").count(4).memory(250)));

    Outcome outcome = cluster.submit(URGENT.memory(500));
    cluster.advance(ofMinutes(5));

    assertThat(outcome.unplaced().get("urgent").preempting()).isFalse();
    assertThat(evicted(cluster)).isEmpty();
  }

  @Test
  void victimsThatHaveSomewhereToGoMoveOneAtATime() {
    var cluster = allow(Scenario.withNodes(1).running(service("low").count(4).memory(250)));
    cluster.world().addNode("dc1", 500);

    assertThat(cluster.submit(URGENT.memory(750)).unplaced().get("urgent").preempting()).isTrue();
    assertThat(evicted(cluster)).hasSize(1);
    cluster.advance(ofMinutes(2));

    assertThat(evicted(cluster))
        .extracting(Object::getClass)
        .containsExactly(Action.Replace.class, Action.Replace.class, Action.Stop.class);
    assertThat(live(cluster, "urgent")).hasSize(1);
    assertThat(live(cluster, "low")).hasSize(3);
  }

  @Test
  void aVictimThatSurgesLeavesOnlyOnceItsSuccessorIsHealthyAndStaysIfNoLongerAsked() {
    var cluster = allow(Scenario.withNodes(1).running(service("low").memory(500).surge(1)));
    Allocation victim = cluster.live().getFirst();
    cluster.world().addNode("dc1", 500);

    cluster.submit(URGENT.memory(750));
    assertThat(live(cluster, "low")).hasSize(2);
    cluster.order(new Command.Stop(false));
    assertThat(live(cluster, "low")).extracting(Allocation::id).containsExactly(victim.id());

    cluster.submit(URGENT.memory(750));
    cluster.advance(ofMinutes(1));
    assertThat(cluster.actions(Action.HandOver.class)).hasSize(1);
    assertThat(live(cluster, "urgent")).hasSize(1);
  }

  @Test
  void theLeastImportantGoesAndNoMoreThanIsNeeded() {
    var cluster =
        allow(
            Scenario.withNodes(1)
                .running(service("low").priority(30).memory(300))
                .running(batch("lowest").priority(10).count(2).memory(200))
                .running(service("usual").memory(300)));

    cluster.submit(URGENT.memory(400));

    assertThat(evicted(cluster))
        .extracting(action -> action.allocation().group())
        .containsExactly("lowest", "lowest");
    cluster.advance(ofMinutes(1));
    cluster.order(new Command.Stop(false));
    assertThat(live(cluster, "lowest")).as("batch work runs again").hasSize(2);
  }

  @Test
  void aNearEqualASystemJobAndAGroupThatMayNotMoveAreLeftAlone() {
    for (JobSpec holder :
        List.of(
            service("low").priority(71),
            system("low"),
            service("low").set("migrate", "max_parallel", 0))) {
      var cluster = allow(Scenario.withNodes(1).running(holder.memory(600)));

      cluster.submit(URGENT.memory(600));

      assertThat(evicted(cluster)).isEmpty();
      assertThat(cluster.state().memory().preemptions()).isEmpty();
    }
  }

  @Test
  void aDeviceOrAPortPassesOnOnlyAfterItsHolderHasExited() {
    for (UnaryOperator<JobSpec> needs :
        List.<UnaryOperator<JobSpec>>of(job -> job.gpus(2), job -> job.staticPort(80))) {
      var cluster =
          allow(
              Scenario.withNodes(1)
                  .running(service("bystander").priority(10))
                  .running(needs.apply(service("low"))));
      UUID holder = cluster.liveIds().getFirst();
      cluster.world().agents().takeToExit(_ -> ofMinutes(1));

      cluster.submit(needs.apply(URGENT));

      assertThat(evicted(cluster))
          .extracting(action -> action.allocation().id())
          .containsExactly(holder);
      assertThat(cluster.live().getFirst().intent().startAfter()).containsExactly(holder);
    }
  }

  @Test
  void aReleaseThatNeedsMoreKeepsItsOldInstanceUntilTheRoomIsThere() {
    var cluster =
        allow(
            Scenario.withNodes(1)
                .running(service("low").memory(500).surge(1))
                .running(URGENT.memory(500)));
    List<UUID> old = cluster.liveIds();
    cluster.world().addNode("dc1", 500);

    cluster.submit(URGENT.memory(900));
    assertThat(cluster.liveIds()).isEqualTo(old);
    cluster.advance(ofMinutes(1));

    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.SUCCESSFUL);
  }

  private static Scenario allow(Scenario cluster) {
    cluster.world().setPreemption(true);
    return cluster;
  }

  private static List<Action> evicted(Scenario cluster) {
    return cluster.actions().stream()
        .filter(action ->
            action.reason().kind() == Reason.Kind.PREEMPTED && !(action instanceof Action.Place))
        .toList();
  }

  private static List<Allocation> live(Scenario cluster, String job) {
    return cluster.world().job(job).orElseThrow().allocations().stream()
        .filter(Allocation::live)
        .toList();
  }
}
