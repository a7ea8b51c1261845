package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.service;
import static dev.steppe.core.simulation.JobSpec.system;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.core.simulation.Storage;
import dev.steppe.core.simulation.World;
import dev.steppe.core.volume.VolumeCatalog;
import dev.steppe.jobspec.job.AccessMode;
import dev.steppe.jobspec.job.Copy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class VolumesTest {
  private static final String VOLUME = "volume \"data\"";
  private static final JobSpec DB = service("db").csiVolume(Storage.SINGLE, "single-node-writer");

  private static String whyNot(Outcome outcome) {
    return outcome.unplaced().values().iterator().next().failure().nodes().getFirst().describe();
  }

  private static List<String> volumesOf(Scenario cluster) {
    return cluster.live().stream()
        .map(each -> each.intent().grant().volumes().getFirst().source())
        .toList();
  }

  @Test
  void aSingleWriterFollowsAReleaseADrainAndALostNodeAndNeverSurges() {
    var cluster = Scenario.withNodes(3).running(DB.surge(1));
    cluster.world().agents().takeToExit(_ -> ofSeconds(20));

    cluster.submit(DB.surge(1).image("db:2"));
    cluster.advance(ofMinutes(2));
    cluster.drain(cluster.live().getFirst().node());
    cluster.advance(ofMinutes(2));
    cluster.lose(cluster.live().getFirst().node());
    cluster.advance(ofMinutes(2));

    assertThat(cluster.runningImages()).containsExactly("db:2");
    assertThat(cluster.healthyCount()).isEqualTo(1);
    assertThat(cluster.actions(Action.Surge.class)).isEmpty();
    assertThat(cluster.actions(Action.SkipSurge.class)).hasSize(2);
  }

  @Test
  void aVolumeForManyWritersIsNoObstacleToASurge() {
    JobSpec web = service("web").csiVolume(Storage.SHARED, "multi-node-multi-writer").surge(1);
    var cluster = Scenario.withNodes(2).running(web);

    cluster.submit(web.image("web:2"));
    cluster.advance(ofMinutes(2));

    assertThat(cluster.runningImages()).containsExactly("web:2");
    assertThat(cluster.lowestHealthyCount()).isEqualTo(1);
  }

  @Test
  void aReaderOfAVolumeForOneAllocationDoesNotSurgeEither() {
    JobSpec reader = DB.set(VOLUME, "read_only", true).surge(1);
    var cluster = Scenario.withNodes(2).running(reader);

    cluster.submit(reader.image("db:2"));
    cluster.advance(ofMinutes(2));

    assertThat(cluster.runningImages()).containsExactly("db:2");
    assertThat(cluster.actions(Action.Surge.class)).isEmpty();
  }

  @Test
  void writersThatMustShareANodeSurgeOnItAndLeaveItWithoutASurge() {
    var cluster = Scenario.withNodes(2);
    cluster.world().storage().register("near", AccessMode.SINGLE_NODE_MULTI_WRITER);
    JobSpec web = service("web").csiVolume("near", "single-node-multi-writer").surge(1);
    UUID home = cluster.running(web).live().getFirst().node();

    cluster.submit(web.image("web:2"));
    cluster.advance(ofMinutes(2));
    assertThat(cluster.live()).extracting(Allocation::node).containsExactly(home);
    assertThat(cluster.lowestHealthyCount()).isEqualTo(1);

    cluster.drain(home);
    cluster.advance(ofMinutes(2));
    assertThat(cluster.live()).extracting(Allocation::node).hasSize(1).doesNotContain(home);
    assertThat(cluster.actions(Action.Surge.class)).hasSize(1);
  }

  @Test
  void aTakenVolumeIsNamedAndGoesToTheNextJobOnceItIsFree() {
    var cluster = Scenario.withNodes(2).running(DB);

    Outcome second =
        cluster.submit(service("rival").csiVolume(Storage.SINGLE, "single-node-writer"));
    assertThat(whyNot(second)).contains("volume single: taken by db.db on node01");

    cluster.world().decide("db", new Command.Stop(false));
    cluster.advance(ofMinutes(1));
    assertThat(cluster.healthyCount()).isEqualTo(1);
  }

  @Test
  void aDisconnectedWriterKeepsItsVolumeUntilItIsLost() {
    var cluster = Scenario.withNodes(2).running(DB.set("disconnect", "lost_after", "10m"));

    cluster.lose(cluster.live().getFirst().node());
    cluster.advance(ofMinutes(9));
    assertThat(cluster.live()).isEmpty();

    cluster.advance(ofMinutes(2));
    assertThat(cluster.healthyCount()).isEqualTo(1);
  }

  @Test
  void ofTwoDecisionsThatTookOneVolumeOnlyTheFirstCanBeCommitted() {
    World world = Scenario.withNodes(2).world();
    Fleet empty = world.fleet();
    Outcome late =
        Scheduler.decide(
            null,
            new Command.Submit(
                service("rival").csiVolume(Storage.SINGLE, "single-node-writer").toJob()),
            empty,
            world.context());
    world.decide("db", new Command.Submit(DB.toJob()));

    assertThat(empty.conflict(late.allocations())).isEmpty();
    assertThat(world.fleet().conflict(late.allocations())).contains("volume single has been taken");
    assertThat(empty.with(VolumeCatalog.EMPTY).conflict(late.allocations()))
        .contains("volume single has changed");
  }

  @Test
  void aMissingVolumeCapabilityOrPluginIsNamed() {
    var cluster = Scenario.withNodes(1);

    assertThat(whyNot(cluster.submit(service("a").csiVolume("nowhere", "single-node-writer"))))
        .contains("missing CSI Volume nowhere");
    assertThat(
            whyNot(
                cluster.submit(service("b").csiVolume(Storage.SINGLE, "multi-node-multi-writer"))))
        .contains("cannot be used as multi-node-multi-writer");

    Node node = cluster.world().node(cluster.node(1));
    cluster.change(node.withProfile(Copy.with(node.profile(), NodeProfile::plugins, List.of())));
    assertThat(whyNot(cluster.submit(DB))).contains("CSI plugin disks is missing or unhealthy");
  }

  @Test
  void eachSlotGoesWhereItsOwnVolumeCanBeReached() {
    var cluster = Scenario.withNodes(1);
    UUID far = cluster.addNode("dc2");
    cluster.world().storage().register("disk[0]", AccessMode.SINGLE_NODE_WRITER, "dc2");
    cluster.world().storage().register("disk[2]", AccessMode.SINGLE_NODE_WRITER, "dc1");

    Outcome outcome =
        cluster.submit(
            service("db")
                .count(3)
                .csiVolume("disk", "single-node-writer")
                .set(VOLUME, "per_alloc", true));

    assertThat(volumesOf(cluster)).containsExactly("disk[0]", "disk[2]");
    assertThat(cluster.live()).extracting(Allocation::node).containsExactly(far, cluster.node(1));
    assertThat(whyNot(outcome)).contains("missing CSI Volume disk[1]");
  }

  @Test
  void aNodeTakesNoMoreVolumesThanItsPluginAllows() {
    var cluster = Scenario.withNodes(1);
    Node node = cluster.world().node(cluster.node(1));
    PluginInstance plugin =
        Copy.with(
            node.profile().plugins().getFirst(),
            PluginInstance::node,
            new PluginInstance.NodeService("n", 2, Map.of("zone", "dc1"), false));
    cluster.change(
        node.withProfile(Copy.with(node.profile(), NodeProfile::plugins, List.of(plugin))));

    Outcome outcome =
        cluster.submit(
            service("web")
                .count(3)
                .csiVolume("web", "single-node-writer")
                .set(VOLUME, "per_alloc", true));

    assertThat(volumesOf(cluster)).containsExactly("web[0]", "web[1]");
    assertThat(whyNot(outcome)).contains("the node takes at most 2");
  }

  @Test
  void aStickyInstanceWaitsForItsDataRatherThanStartEmpty() {
    var cluster = Scenario.withNodes(2);
    List.of(1, 2)
        .forEach(n ->
            cluster.world().storage().create("pg", cluster.node(n), AccessMode.SINGLE_NODE_WRITER));
    JobSpec db = service("db").set(VOLUME, "source", "pg").set(VOLUME, "sticky", true);
    UUID home = cluster.running(db).live().getFirst().node();

    cluster.crash(cluster.live());
    cluster.advance(ofMinutes(2));
    assertThat(cluster.live()).extracting(Allocation::node).containsExactly(home);

    cluster.lose(home);
    assertThat(whyNot(cluster.evaluate()))
        .contains("sticky volume pg: the instance's data is on node node01");

    cluster.world().storage().untieAll();
    cluster.evaluate();
    assertThat(cluster.live()).extracting(Allocation::node).containsExactly(cluster.node(2));
  }

  @Test
  void aHostVolumeForOneWriterServesOneInstanceOnEachNode() {
    var cluster = Scenario.withNodes(2);

    cluster.submit(
        service("db")
            .count(3)
            .set(VOLUME, "source", Storage.LOCAL)
            .set(VOLUME, "access_mode", "single-node-single-writer"));

    assertThat(cluster.live())
        .extracting(Allocation::node)
        .containsExactly(cluster.node(1), cluster.node(2));
  }

  @Test
  void aPluginOutlastsWhatADrainsDeadlineStops() {
    var cluster = Scenario.withNodes(1).running(DB);
    cluster.running(
        system("plugin")
            .task("csi_plugin", "id", Storage.PLUGIN)
            .task("csi_plugin", "type", "node"));
    cluster.world().agents().takeToExit(_ -> ofSeconds(20));

    cluster.drain(cluster.node(1), Duration.ZERO);
    assertThat(cluster.live()).hasSize(1);

    cluster.advance(ofSeconds(21));
    assertThat(cluster.live()).isEmpty();
  }
}
