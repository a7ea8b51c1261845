package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.service;
import static dev.steppe.core.simulation.JobSpec.system;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.simulation.Decider;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.core.simulation.World;
import dev.steppe.jobspec.job.Copy;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** What happens when room is short. A share is held until its process has exited. */
class RoomTest {

  private final JobSpec web = service("web");

  @Test
  @DisplayName("a system job reports the nodes that lack memory, and fills them later")
  void aSystemJobReportsItsShortage() {
    var cluster = Scenario.withNodes(3).running(service("big").count(2).memory(900));

    Outcome outcome = cluster.submit(system("logs").memory(500));

    Outcome.Unplaced unplaced = outcome.unplaced().get("logs");
    assertThat(unplaced.count()).isEqualTo(2);
    assertThat(unplaced.failure().dimensionExhausted()).containsExactly(Map.entry("memory", 2));
    cluster.world().decide("big", new Command.Stop(false));
    cluster.advance(ofSeconds(1));
    assertThat(cluster.live()).hasSize(3);
  }

  @Test
  @DisplayName("four instances with one static port on three nodes leave one collision")
  void aStaticPortAllowsOneInstanceANode() {
    var cluster = Scenario.withNodes(3);

    Outcome outcome = cluster.submit(web.count(4).staticPort(8080));

    assertThat(outcome.actions()).hasSize(3);
    assertThat(outcome.unplaced().get("web").count()).isEqualTo(1);
    assertThat(outcome.unplaced().get("web").failure().summary()).contains("port");
    cluster.addNode();
    assertThat(cluster.state().memory().queued()).isEmpty();
  }

  @Test
  @DisplayName("a replacement inherits the static port, and starts when its holder has exited")
  void aReplacementWaitsForItsPort() {
    var cluster = Scenario.withNodes(1).running(web.staticPort(8080));
    cluster.world().agents().takeToExit(_ -> ofSeconds(30));

    Outcome outcome = cluster.submit(web.staticPort(8080).image("web:2"));
    cluster.advance(ofSeconds(29));
    assertThat(outcome.unplaced()).isEmpty();
    assertThat(cluster.live().getFirst().report().status()).isEqualTo(Report.Status.PENDING);
    cluster.advance(ofSeconds(11));

    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.SUCCESSFUL);
  }

  @Test
  @DisplayName("the dynamic port of an allocation that is still stopping is not given out")
  void aStoppingAllocationKeepsItsDynamicPort() {
    var cluster = Scenario.withNodes(1);
    Node node = cluster.world().node(cluster.node(1));
    var twoPorts =
        Copy.with(node.profile().capacity(), NodeProfile.Capacity::maxDynamicPort, 20_001);
    cluster.change(node.withProfile(Copy.with(node.profile(), NodeProfile::capacity, twoPorts)));
    cluster.running(web.count(2)).world().agents().takeToExit(_ -> ofSeconds(30));
    cluster.scale(1);

    cluster.submit(service("api"));
    assertThat(cluster.live()).isEmpty();
    cluster.advance(ofSeconds(30));

    assertThat(cluster.live()).hasSize(1);
  }

  @Test
  void anUpdateThatShrinksInstancesMakesRoomForThoseThatWaited() {
    var cluster = Scenario.withNodes(1).running(web.count(4).memory(500));

    cluster.running(web.count(4).memory(250));

    assertThat(cluster.live()).hasSize(4);
    assertThat(cluster.deployment().status()).isEqualTo(Deployment.Status.SUCCESSFUL);
  }

  @Test
  void aStickyInstanceIsReplacedOnItsOwnNode() {
    var cluster = Scenario.withNodes(1);
    var sticky =
        web.set("ephemeral_disk", "sticky", true)
            .set("affinity", "attribute", "${node.datacenter}")
            .set("affinity", "value", "dc2");
    cluster.running(sticky).addNode("dc2");

    cluster.submit(sticky.image("web:2"));

    assertThat(cluster.live()).extracting(Allocation::node).containsExactly(cluster.node(1));
  }

  @Test
  void tenThousandInstancesArePlacedInOneDecision() {
    var world = new World(Decider.REAL);
    IntStream.range(0, 200).forEach(_ -> world.addNode("dc1", 6_000));

    Outcome outcome = world.decide("web", new Command.Submit(web.count(10_000).toJob()));

    assertThat(outcome.allocations()).hasSize(10_000);
    assertThat(outcome.unplaced()).isEmpty();
  }
}
