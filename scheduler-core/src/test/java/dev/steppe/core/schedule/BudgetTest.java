package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.service;
import static dev.steppe.core.simulation.JobSpec.system;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.RestartOptions;
import dev.steppe.core.simulation.Agents;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.jobspec.job.Copy;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Releases, drains, template changes and restarts take their turns from one budget. */
class BudgetTest {
  private static final Command RESTART = new Command.Restart(Set.of(), RestartOptions.ONE_BY_ONE);

  private final JobSpec web = service("web").count(4);
  private final Scenario cluster = Scenario.withNodes(3);

  @Test
  void aChangedKeyRestartsOneInstanceAtATimeInPlace() {
    List<UUID> before = cluster.running(web).liveIds();

    cluster.configure("new");
    cluster.advance(ofSeconds(19));
    assertThat(cluster.runningValues()).containsExactly("new", "new", "", "");
    cluster.advance(ofMinutes(1));

    assertThat(cluster.runningValues()).containsOnly("new");
    assertThat(cluster.liveIds()).isEqualTo(before);
    assertThat(cluster.lowestHealthyCount()).isEqualTo(3);
    assertThat(cluster.deployments()).isEmpty();
  }

  @Test
  void theSecretThatExpiresFirstHasTheFirstTurn() {
    List<Allocation> live = cluster.running(web).live();
    cluster.world().agents().expire(live.get(3), cluster.world().now().plus(ofMinutes(2)));
    cluster.world().agents().expire(live.get(2), cluster.world().now().plus(ofMinutes(9)));

    // No turn is free until all have reported.
    cluster.crash(live.getFirst());
    cluster.configure("new");
    cluster.advance(ofMinutes(5));

    assertThat(cluster.actions(Action.Restart.class))
        .extracting(restart -> restart.allocation().slot())
        .containsExactly(3, 2, 1);
  }

  @Test
  void aBadValueCostsOneInstanceAndTheRestSayWhatHoldsThem() {
    cluster.running(web).failHealthChecksOf("bad");

    cluster.configure("bad");
    cluster.advance(ofMinutes(30));

    assertThat(cluster.runningValues()).containsExactly("bad", "", "", "");
    assertThat(cluster.waits())
        .singleElement()
        .asString()
        .contains("3 instances", Agents.SOURCE, "web.web[0] is not healthy");

    cluster.configure("good");
    assertThat(cluster.runningValues()).containsExactly("good", "", "", "");
    cluster.advance(ofMinutes(1));
    assertThat(cluster.runningValues()).containsOnly("good");
    assertThat(cluster.lowestHealthyCount()).isEqualTo(3);
  }

  @Test
  void takingBackAValueThatCrashesEndsTheBackOffAndRestartsNoOther() {
    cluster.running(web).crashOnStart("bad");
    cluster.configure("bad");
    cluster.advance(ofMinutes(30));
    assertThat(cluster.live()).hasSize(3);

    cluster.configure("");

    assertThat(cluster.runningValues()).containsExactly("", "", "", "");
    assertThat(cluster.actions(Action.Restart.class)).hasSize(1);
  }

  @Test
  void aReleaseADrainAndAChangedKeyTogetherTakeOneInstance() {
    cluster.running(web).drain(cluster.node(1));
    cluster.configure("new");
    cluster.submit(web.image("web:2"));
    cluster.advance(ofMinutes(5));

    assertThat(cluster.runningImages()).containsOnly("web:2");
    assertThat(cluster.runningValues()).containsOnly("new");
    assertThat(cluster.lowestHealthyCount()).isEqualTo(3);
    assertThat(cluster.actions(Action.Restart.class))
        .as("of the one that moved before the change; a replacement needs no restart")
        .hasSize(1);
  }

  @Test
  void whereReasonsOverlapTheLargerLimitHoldsAndNotTheSum() {
    JobSpec wide = web.count(9).maxParallel(2).set("migrate", "max_parallel", 3);
    cluster.running(wide).submit(wide.image("web:2"));
    cluster.drain(cluster.node(3));
    cluster.advance(ofMinutes(5));

    assertThat(cluster.lowestHealthyCount()).isEqualTo(6);
    assertThat(cluster.runningImages()).hasSize(9).containsOnly("web:2");
  }

  @Test
  void aCrashCountsAgainstTheBudgetUntilItIsMended() {
    cluster.running(web).crash(cluster.live().getLast());

    cluster.drain(cluster.live().get(1).node());
    assertThat(cluster.waits()).singleElement().asString().contains("web.web[3] has failed");
    cluster.advance(ofMinutes(2));

    assertThat(cluster.lowestHealthyCount()).isEqualTo(3);
    assertThat(cluster.waits()).isEmpty();
  }

  @Test
  void instancesThatAreDownAreAllRepairedAtOnce() {
    cluster.running(web).failHealthChecksOf("web:1");

    cluster.submit(web.image("web:2"));

    assertThat(cluster.runningImages()).hasSize(4).containsOnly("web:2");
  }

  @Test
  void aGroupThatIsShortOfRoomCanStillBeShrunk() {
    var small = Scenario.withNodes(1);
    small.submit(web.count(3).memory(450));
    small.advance(ofMinutes(1));

    small.submit(web.count(3).memory(300));
    small.advance(ofMinutes(2));

    assertThat(small.live()).hasSize(3);
    assertThat(small.deployment().status()).isEqualTo(Deployment.Status.SUCCESSFUL);
  }

  @Test
  void shrinkingIsNoExcuseWhereItWouldMakeNoRoom() {
    JobSpec pinned = web.count(2).memory(450).staticPort(8080);
    var small = Scenario.withNodes(2).running(pinned);
    small.lose(small.node(2));

    small.submit(pinned.memory(200));

    assertThat(small.actions(Action.Replace.class)).isEmpty();
    assertThat(small.waits()).anyMatch(wait -> wait.contains("has no node"));
  }

  @Test
  void maxParallelZeroRestartsAllAtOnceAndSoDoesABatchJob() {
    cluster.running(web.maxParallel(0)).configure("new");
    assertThat(cluster.runningValues()).containsOnly("new");

    cluster.running(batch("report").count(3)).configure("new");
    assertThat(cluster.runningValues()).containsExactly("new", "new", "new");
  }

  @Test
  void aRestartWaitsForHealthAndForItsPause() {
    cluster
        .running(web)
        .order(
            new Command.Restart(
                Set.of(), new RestartOptions(List.of(), false, false, 3, ofSeconds(50))));

    cluster.advance(ofSeconds(59));
    assertThat(cluster.actions(Action.Restart.class)).hasSize(1);
    assertThatThrownBy(() -> cluster.order(RESTART)).hasMessageContaining("under way");
    cluster.advance(ofMinutes(5));

    assertThat(cluster.actions(Action.Restart.class)).hasSize(4);
    assertThat(cluster.lowestHealthyCount()).isEqualTo(3);
  }

  @Test
  void aRestartThatBreaksAnInstanceLeavesTheRestAloneForGood() {
    cluster.running(web).order(RESTART);
    cluster.world().agents().failChecksOf(cluster.liveIds().getFirst());
    cluster.advance(ofMinutes(6));
    cluster.mendAll();
    cluster.advance(ofMinutes(6));

    assertThat(cluster.actions(Action.Restart.class)).hasSize(1);
    assertThat(cluster.waits()).isEmpty();
  }

  @Test
  void aSystemJobRestartsNodeByNode() {
    cluster.running(system("logs")).configure("new");
    cluster.advance(ofMinutes(1));

    assertThat(cluster.runningValues()).containsExactly("new", "new", "new");
    assertThat(cluster.lowestHealthyCount()).isEqualTo(2);
  }

  @Test
  void aTaskIsNotRestartedOntoAFullDisk() {
    Node node = cluster.running(web.count(1)).world().node(cluster.live().getFirst().node());
    var attributes = new HashMap<>(node.profile().attributes());
    attributes.put(NodeProfile.DISK_FULL, "0 MB free");
    cluster.change(
        node.withProfile(Copy.with(node.profile(), NodeProfile::attributes, attributes)));

    cluster.configure("new");
    assertThat(cluster.waits()).singleElement().asString().contains("disk is full");
    cluster.change(node);

    assertThat(cluster.runningValues()).containsExactly("new");
  }
}
