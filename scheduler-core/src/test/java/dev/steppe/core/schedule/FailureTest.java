package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.service;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent.Presence;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Crashes, lost nodes and their return. */
class FailureTest {

  private final JobSpec web = service("web");
  private final JobSpec roaming = web.set("disconnect", "lost_after", "10m");
  private final Scenario cluster = Scenario.withNodes(2);

  @Test
  void aFailedInstanceIsReplacedOnAnotherNodeAfterItsDelay() {
    Allocation first = cluster.running(web).live().getFirst();

    cluster.crash(first);
    cluster.advance(ofSeconds(29));
    assertThat(cluster.state().status()).isEqualTo(JobState.Status.PENDING);
    cluster.advance(ofSeconds(1));

    Allocation second = cluster.live().getFirst();
    assertThat(second.node()).isNotEqualTo(first.node());
    assertThat(second.previous()).isEqualTo(first.id());
    assertThat(cluster.latest(first).intent().next()).isEqualTo(second.id());
    assertThat(cluster.deployments()).isEmpty();
  }

  @Test
  void delaysGrowByTheirFunctionUpToTheirCeiling() {
    assertThat(delaysOf("constant")).startsWith(10L, 10L, 10L, 10L, 10L, 10L, 10L);
    assertThat(delaysOf("exponential")).startsWith(10L, 20L, 40L, 80L, 100L, 100L, 100L);
    assertThat(delaysOf("fibonacci")).startsWith(10L, 10L, 20L, 30L, 50L, 80L, 100L);
  }

  @Test
  void anInstanceThatOutlivesTheLongestDelayStartsTheSeriesAgain() {
    cluster.running(web).crash(cluster.live());
    cluster.advance(ofHours(2));

    cluster.crash(cluster.live());
    cluster.advance(ofSeconds(30));

    assertThat(cluster.live()).hasSize(1);
  }

  @Test
  @DisplayName("an attempt that had to wait for room still counts")
  void waitingForRoomDoesNotResetTheAttempts() {
    var once =
        web.set("reschedule", "unlimited", false)
            .set("reschedule", "attempts", 1)
            .set("reschedule", "interval", "24h");
    cluster.running(once).setEligible(cluster.node(1), false);
    cluster.setEligible(cluster.node(2), false);
    cluster.crash(cluster.live());
    cluster.advance(ofMinutes(5));
    assertThat(cluster.state().memory().queued()).containsEntry("web", 1);

    cluster.addNode();
    cluster.crash(cluster.live());
    cluster.world().collectGarbage();
    cluster.advance(ofHours(30));
    cluster.submit(once);

    assertThat(cluster.actions(Action.Place.class)).hasSize(1);
    assertThat(cluster.state().status()).isEqualTo(JobState.Status.DEAD);

    cluster.order(new Command.Evaluate(true));
    assertThat(cluster.live()).hasSize(1);
  }

  @Test
  void aLostInstanceIsReplacedAtOnceAndStoppedWhenItsNodeReturns() {
    Allocation lost = cluster.running(web).live().getFirst();

    cluster.lose(lost.node());
    List<UUID> replacement = cluster.liveIds();
    assertThat(cluster.latest(lost).intent().presence()).isEqualTo(Presence.LOST);
    cluster.regain(lost.node());

    assertThat(cluster.liveIds()).hasSize(1).isEqualTo(replacement).doesNotContain(lost.id());
    assertThat(cluster.latest(lost).report().status()).isEqualTo(Report.Status.COMPLETE);
  }

  @Test
  void aReplacementOnTheReturningNodeWaitsForWhatWasLostThere() {
    var alone = Scenario.withNodes(1).running(web.staticPort(80));
    UUID lost = alone.liveIds().getFirst();
    alone.world().agents().takeToExit(_ -> ofSeconds(5));

    alone.lose(alone.node(1));
    alone.regain(alone.node(1));

    assertThat(alone.live().getFirst().intent().startAfter()).containsExactly(lost);
  }

  @Test
  void keepOriginalStopsTheReplacement() {
    assertThat(originalSurvives(roaming.set("disconnect", "reconcile", "keep_original"))).isTrue();
  }

  @Test
  void keepReplacementStopsTheOriginal() {
    assertThat(originalSurvives(roaming.set("disconnect", "reconcile", "keep_replacement")))
        .isFalse();
  }

  @Test
  void longestRunningKeepsTheOneThatStartedFirst() {
    assertThat(originalSurvives(roaming.set("disconnect", "reconcile", "longest_running")))
        .isTrue();
  }

  @Test
  void bestScoreKeepsTheOneWhoseNodeIsPreferred() {
    var prefersDc2 =
        roaming.set("affinity", "attribute", "${node.datacenter}").set("affinity", "value", "dc2");
    Allocation original = cluster.running(prefersDc2).live().getFirst();
    UUID better = cluster.addNode("dc2");

    cluster.lose(original.node());
    cluster.regain(original.node());

    assertThat(cluster.live()).extracting(Allocation::node).containsExactly(better);
  }

  @Test
  void anOriginalThatMissedAnUpdateDoesNotComeBack() {
    var job = roaming.set("disconnect", "reconcile", "keep_original");
    UUID node = cluster.running(job).live().getFirst().node();
    cluster.lose(node);
    List<UUID> updated = cluster.running(job.image("web:2")).liveIds();

    cluster.regain(node);

    assertThat(cluster.liveIds()).isEqualTo(updated);
  }

  @Test
  void aDisconnectedInstanceIsLostInTheEnd() {
    Allocation original = cluster.running(roaming).live().getFirst();

    cluster.lose(original.node());
    cluster.advance(ofMinutes(9));
    assertThat(cluster.latest(original).intent().presence()).isEqualTo(Presence.UNKNOWN);
    cluster.advance(ofMinutes(1));

    assertThat(cluster.latest(original).intent().presence()).isEqualTo(Presence.LOST);
    assertThat(cluster.actions(Action.Place.class)).hasSize(1);
  }

  @Test
  void withoutReplaceOnlyAnOperatorMovesADisconnectedInstance() {
    Allocation original =
        cluster.running(roaming.set("disconnect", "replace", false)).live().getFirst();

    cluster.lose(original.node());
    cluster.advance(ofHours(5));
    assertThat(cluster.actions()).isEmpty();

    cluster.stop(original);
    assertThat(cluster.live()).hasSize(1);
  }

  @Test
  void aReplacementWaitsUntilTheSilentNodeHasStoppedItsCopy() {
    cluster.running(web.set("disconnect", "stop_on_client_after", "2m"));

    cluster.lose(cluster.live().getFirst().node());
    cluster.advance(ofSeconds(119));
    assertThat(cluster.live()).isEmpty();
    cluster.advance(ofSeconds(1));

    assertThat(cluster.live()).hasSize(1);
  }

  private boolean originalSurvives(JobSpec job) {
    Allocation original = cluster.running(job).live().getFirst();
    cluster.lose(original.node());
    cluster.advance(ofMinutes(1));
    assertThat(cluster.liveIds()).hasSize(1).doesNotContain(original.id());
    cluster.regain(original.node());
    assertThat(cluster.live()).hasSize(1);
    return cluster.liveIds().contains(original.id());
  }

  /** The seconds between the starts of an instance that always crashes. */
  private List<Long> delaysOf(String function) {
    var crashing = Scenario.withNodes(1);
    crashing.crashOnStart("web:1");
    crashing.submit(
        web.set("reschedule", "delay_function", function)
            .set("reschedule", "delay", "10s")
            .set("reschedule", "max_delay", "100s"));
    crashing.advance(ofMinutes(10));
    List<Instant> starts =
        crashing.actions(Action.Place.class).stream().map(a -> a.allocation().createdAt()).toList();
    return IntStream.range(1, starts.size())
        .mapToObj(i -> Duration.between(starts.get(i - 1), starts.get(i)).toSeconds())
        .toList();
  }
}
