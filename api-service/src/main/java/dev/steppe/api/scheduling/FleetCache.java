package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.db.Batches;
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
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Gatherers;
import org.springframework.stereotype.Component;

/**
 * The fleet as placement sees it. Each use checks the database, and reads only what has changed.
 */
@Component
class FleetCache {
  private record Loaded(TopicVersion version, Fleet fleet) {
    boolean isNothing() {
      return version.index() == 0;
    }
  }

  private static final Loaded NOTHING =
      new Loaded(new TopicVersion(0, Instant.EPOCH), Fleet.of(List.of()));

  private final Topics topics;
  private final Nodes nodes;
  private final Allocations allocations;
  private final VolumeStore volumes;

  /** Lets one thread read the whole fleet, and the others use its result. */
  private final Lock loading = new ReentrantLock();

  // Threads may overwrite a newer value with an older. Each is true of its version, so that is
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
    if (!known.isNothing()
        && (known.version().covers(version) || version.covers(known.version()))) {
      return at(version, known);
    }
    loading.lock();
    try {
      return at(version, cached);
    } finally {
      loading.unlock();
    }
  }

  private Fleet at(TopicVersion version, Loaded known) {
    if (known.version().covers(version)) {
      return known.fleet();
    }
    Fleet fleet =
        refresh(version.covers(known.version()) ? known : NOTHING).with(volumes.catalog());
    if (!cached.version().covers(version)) {
      cached = new Loaded(version, fleet);
    }
    return fleet;
  }

  private Fleet refresh(Loaded known) {
    long since = known.version().index();
    List<StoredNode> changedNodes = nodes.changedAfter(since);
    Set<UUID> collected = changedNodes.isEmpty() ? Set.of() : nodes.collectedAfter(since);
    List<NodeSnapshot> changed = new ArrayList<>();
    List<UUID> anew = new ArrayList<>();
    for (StoredNode stored : changedNodes) {
      Node node = stored.node();
      boolean rowsMayBeGone = stored.createIndex() > since || collected.contains(node.id());
      NodeSnapshot before = rowsMayBeGone ? null : known.fleet().host(node.id()).orElse(null);
      changed.add(before == null ? NodeSnapshot.of(node, List.of()) : before.withNode(node));
      if (before == null) {
        anew.add(node.id());
      }
    }
    // Unless a node has joined or taken another name, they need not be sorted again.
    Fleet fleet =
        anew.isEmpty()
                && changed.stream().allMatch(host -> keepsItsName(host.node(), known.fleet()))
            ? known.fleet().withNodes(changed.stream().map(NodeSnapshot::node).toList())
            : with(known.fleet(), changed);
    if (!known.isNothing()
        && topics.index(Topic.NODES) > since
        && fleet.hosts().size() > nodes.count()) {
      return refresh(NOTHING);
    }
    for (List<UUID> some : anew.stream().gather(Gatherers.windowFixed(Batches.SIZE)).toList()) {
      fleet = apply(fleet, allocations.holdingResourcesOn(some));
    }
    return known.isNothing() ? fleet : apply(fleet, allocations.newsAfter(since));
  }

  private static boolean keepsItsName(Node node, Fleet fleet) {
    return fleet
        .node(node.id())
        .filter(before -> before.profile().name().equals(node.profile().name()))
        .isPresent();
  }

  private static Fleet apply(Fleet fleet, List<StoredAllocation> changed) {
    return fleet.apply(changed.stream().map(StoredAllocation::allocation).toList());
  }

  private static Fleet with(Fleet fleet, List<NodeSnapshot> changed) {
    Map<UUID, NodeSnapshot> hosts = new HashMap<>();
    fleet.hosts().forEach(host -> hosts.put(host.node().id(), host));
    changed.forEach(host -> hosts.put(host.node().id(), host));
    return Fleet.of(hosts.values());
  }
}
