package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.service;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Which commands make a version, and which make none. */
class VersionTest {

  private final JobSpec web = service("web").count(3);
  private final JobSpec scalable = service("web").set("scaling", "min", 1).set("scaling", "max", 6);
  private final Scenario cluster = Scenario.withNodes(3);

  @Test
  void theSameJobWrittenOtherwiseChangesNothing() {
    cluster.running(web.tags("a", "b"));

    Outcome outcome = cluster.submit(web.tags("b", "a").update("min_healthy_time", "10000ms"));

    assertThat(outcome.changed()).isFalse();
    assertThat(outcome.actions()).isEmpty();
    assertThat(outcome.wakeUp()).isNull();
  }

  @Test
  void stoppingMakesAVersionAndCancelsTheDeployment() {
    cluster.running(web).submit(web.canaries(1).image("web:2"));

    Outcome outcome = cluster.order(new Command.Stop(true));

    assertThat(outcome.state().current().origin()).isEqualTo(new Origin(Origin.Kind.STOP, 1L));
    assertThat(outcome.allocations()).hasSize(4).allMatch(a -> a.intent().skipShutdownDelay());
    assertThat(cluster.deployment().description()).isEqualTo("Cancelled because job is stopped");
    assertThat(cluster.state().status()).isEqualTo(JobState.Status.DEAD);
    assertThat(cluster.state().allocations()).allMatch(Allocation::collectible);
    assertThat(cluster.order(new Command.Stop(false)).changed()).isFalse();
  }

  @Test
  void aStoppedJobStartsAgainWithoutCanaries() {
    cluster.running(web).order(new Command.Stop(false));

    cluster.submit(web.canaries(1).image("web:2"));

    assertThat(cluster.regulars()).hasSize(3);
    assertThat(cluster.canaries()).isEmpty();
  }

  @Test
  void aRenamedGroupStopsAsAWhole() {
    cluster.running(web);

    cluster.submit(service("web").count(0).group("www").count(2));
    cluster.submit(web);

    assertThat(cluster.actions(Action.Stop.class))
        .extracting(stop -> stop.reason().kind())
        .containsSubsequence(Reason.Kind.SCALED_DOWN, Reason.Kind.GROUP_REMOVED);
    assertThat(cluster.live()).extracting(Allocation::group).containsExactly("web", "web", "web");
  }

  @Test
  @DisplayName("the first of fifty versions can be reverted to")
  void historyHasNoCap() {
    for (int version = 0; version < 50; version++) {
      cluster.running(web.count(1).image("web:" + version));
    }
    cluster.world().collectGarbage();
    assertThat(cluster.state().versionsNeeded()).containsExactly(47L, 48L, 49L);

    cluster.order(new Command.Revert(cluster.world().versions("web").getFirst()));

    assertThat(cluster.runningImages()).containsExactly("web:0");
    assertThat(cluster.state().current().number()).isEqualTo(50);
    assertThatThrownBy(() -> cluster.order(new Command.Revert(cluster.state().current())))
        .hasMessage("can't revert to current version");
  }

  @Test
  void aVersionThatIsMarkedUnstableIsNotRevertedTo() {
    cluster.running(web).running(web.image("web:2")).crashOnStart("web:3");

    cluster.order(new Command.MarkStable(cluster.state().current(), false));
    cluster.running(web.image("web:3").autoRevert());

    assertThat(cluster.runningImages()).containsExactly("web:1", "web:1", "web:1");
  }

  @Test
  void aJobCannotChangeItsType() {
    cluster.running(web);

    assertThatThrownBy(() -> cluster.submit(batch("web")))
        .hasMessageStartingWith("cannot update job from type \"service\" to \"batch\"");
  }

  @Test
  void onlyASubmitMakesAJob() {
    assertThatThrownBy(cluster::evaluate)
        .isInstanceOf(RefusedException.class)
        .hasMessage("job not found");
  }

  @Test
  @DisplayName("the survivors of a count change are unchanged")
  void survivorsOfAScaleAreOnlyRelabelled() {
    List<UUID> survivors = cluster.running(web.count(2)).liveIds();

    assertThat(cluster.scale(3).actions())
        .extracting(each -> each.reason().kind())
        .containsExactly(Reason.Kind.SCALED_UP, Reason.Kind.UNCHANGED, Reason.Kind.UNCHANGED);
    cluster.advance(ofMinutes(1));
    cluster.submit(web.count(2));

    assertThat(cluster.actions(Action.UpdateInPlace.class)).isEmpty();
    assertThat(cluster.liveIds()).isEqualTo(survivors);
    assertThat(cluster.lowestHealthyCount()).isEqualTo(2);
  }

  @Test
  @DisplayName("with counts preserved, the file does not undo a scale")
  void preservedCountsMakeANoOp() {
    cluster.running(web).scale(5);
    cluster.advance(ofMinutes(1));

    assertThat(cluster.order(new Command.Submit(web.toJob(), true, false)).changed()).isFalse();
  }

  @Test
  void preservedResourcesMakeANoOp() {
    cluster.running(web);

    Outcome outcome = cluster.order(new Command.Submit(web.memory(200).toJob(), false, true));

    assertThat(outcome.changed()).isFalse();
  }

  @Test
  @DisplayName("a scalable group whose file gives no count keeps the count that it has")
  void anUnwrittenCountIsKept() {
    cluster.running(scalable).scale(4);
    cluster.advance(ofMinutes(1));

    cluster.order(new Command.Submit(scalable.image("web:2").toJob(), false, false, Set.of("web")));
    cluster.advance(ofMinutes(1));

    assertThat(cluster.runningImages()).hasSize(4).containsOnly("web:2");
    assertThat(cluster.state().memory().scaled()).containsExactly("web");
    cluster.submit(scalable.count(4));
    assertThat(cluster.state().memory().scaled()).isEmpty();
  }

  @Test
  @DisplayName("a scale during a deployment is refused")
  void aDeploymentBlocksScaling() {
    cluster.running(web).submit(web.image("web:2"));
    JobState before = cluster.state();

    assertThatThrownBy(() -> cluster.scale(5))
        .hasMessage("job scaling blocked due to active deployment")
        .isInstanceOfSatisfying(
            RefusedException.class,
            e -> assertThat(e.kind()).isEqualTo(RefusedException.Kind.INVALID));
    assertThat(cluster.state()).isEqualTo(before);
  }

  @Test
  void aScaleStaysWithinTheGroupsBoundsUnlessTold() {
    cluster.running(scalable);

    assertThatThrownBy(() -> cluster.scale(0)).hasMessageEndingWith("minimum: 0 < 1");
    assertThatThrownBy(() -> cluster.scale(7)).hasMessageEndingWith("maximum: 7 > 6");
    assertThatThrownBy(() -> cluster.scale(-1)).hasMessageContaining("between 0 and");
    assertThatThrownBy(() -> cluster.order(new Command.Scale("db", 1)))
        .hasMessageContaining("\"db\"");
    assertThat(cluster.scale(1).changed()).isFalse();
    cluster.order(new Command.Scale("web", 7, true));
    assertThat(cluster.live()).hasSize(7);
  }

  @Test
  void aScaleKeepsTheWholeJobWithinItsLimit() {
    cluster.running(web.count(1).group("db").count(2));

    assertThatThrownBy(() -> cluster.order(new Command.Scale("web", 49_999)))
        .hasMessageContaining("between 0 and 49998");
  }

  @Test
  void aScaleAfterAFailedCanaryScalesWhatServesAndRetriesNothing() {
    cluster.running(web).failHealthChecksOf("web:2");
    cluster.running(web.canaries(1).image("web:2"));

    cluster.scale(4);

    assertThat(cluster.runningImages()).hasSize(4).containsOnly("web:1");
    assertThat(cluster.deployments()).isEmpty();
  }
}
