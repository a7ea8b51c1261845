package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.TopicVersion;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.volume.VolumeStore;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.placement.NodeSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * The fleet as placement sees it. Each use checks the database, and reads only what has changed.
 */
@Component
class FleetCache {
  private record Loaded(TopicVersion version, Fleet fleet) {}

  private static final Loaded NOTHING =
      new Loaded(new TopicVersion(0, Instant.EPOCH), Fleet.of(List.of()));

  private final Topics topics;
  private final Nodes nodes;
  private final Allocations allocations;
  private final VolumeStore volumes;

  // Threads may overwrite a newer value with an older: each is true of its version, so that is
  // safe.
  private volatile Loaded cached = NOTHING;

  FleetCache(Topics topics, Nodes nodes, Allocations allocations, VolumeStore volumes) {
    this.volumes = volumes;
    this.topics = topics;
    this.nodes = nodes;
    this.allocations = allocations;
  }

  /**
   * Call within a snapshot, or within a commit that has not yet written a node or an allocation.
   */
  Fleet current() {
    TopicVersion version = topics.version(Topic.FLEET);
    Loaded known = cached;
    if (known.version().covers(version)) {
      return known.fleet();
    }
    Fleet fleet =
        refresh(version.covers(known.version()) ? known : NOTHING).with(volumes.catalog());
    cached = new Loaded(version, fleet);
    return fleet;
  }

  private Fleet refresh(Loaded known) {
    long since = known.version().index();
    Nodes.Removals removals = nodes.removals(since);
    List<NodeSnapshot> changed = new ArrayList<>();
    List<UUID> anew = new ArrayList<>();
    List<UUID> kept = new ArrayList<>();
    for (StoredNode stored : nodes.changedAfter(since)) {
      Node node = stored.node();
      boolean rowsMayBeGone =
          stored.createIndex() > since || removals.collectedFrom().contains(node.id());
      NodeSnapshot before = rowsMayBeGone ? null : known.fleet().host(node.id()).orElse(null);
      if (before == null) {
        changed.add(NodeSnapshot.of(node, List.of()));
      } else if (!before.node().equals(node)) {
        changed.add(before.withNode(node));
      }
      (before == null ? anew : kept).add(node.id());
    }
    // Mostly only claims have changed, and the nodes need not be sorted again.
    Fleet fleet = changed.isEmpty() ? known.fleet() : with(known.fleet(), changed);
    boolean someWereRemoved = fleet.hosts().size() > removals.nodesLeft();
    if (someWereRemoved) {
      return refresh(NOTHING);
    }
    return fleet.apply(
        Stream.concat(
                allocations.holdingResourcesOn(anew).stream(),
                allocations.changedOn(kept, since).stream())
            .map(StoredAllocation::allocation)
            .toList());
  }

  private static Fleet with(Fleet fleet, List<NodeSnapshot> changed) {
    Map<UUID, NodeSnapshot> hosts = new HashMap<>();
    fleet.hosts().forEach(host -> hosts.put(host.node().id(), host));
    changed.forEach(host -> hosts.put(host.node().id(), host));
    return Fleet.of(hosts.values());
  }
}
