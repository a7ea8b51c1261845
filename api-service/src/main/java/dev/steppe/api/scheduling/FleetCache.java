package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.placement.Claim;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.placement.Host;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The fleet as placement sees it. Each use checks the database, and reloads the nodes that changed.
 */
@Component
class FleetCache {
  private record Extent(long index, int nodes) {}

  private record Loaded(long index, Fleet fleet) {}

  private static final Loaded NOTHING = new Loaded(0, Fleet.of(List.of()));

  private final JdbcClient jdbc;
  private final Nodes nodes;
  private final Allocations allocations;

  // Threads may overwrite a newer value with an older: each is true of its index, so that is safe.
  private volatile Loaded cached = NOTHING;

  FleetCache(JdbcClient jdbc, Nodes nodes, Allocations allocations) {
    this.jdbc = jdbc;
    this.nodes = nodes;
    this.allocations = allocations;
  }

  /** Call within a snapshot, or within a commit that has not yet written. */
  Fleet current() {
    Extent extent =
        jdbc.sql("SELECT coalesce(max(fleet_index), 0), count(*) FROM node")
            .query((row, _) -> new Extent(row.getLong(1), row.getInt(2)))
            .single();
    Loaded known = cached;
    Loaded loaded = known.index() < extent.index() ? refresh(known, extent) : known;
    // A node was removed, or the cache has run ahead of this snapshot.
    if (loaded.fleet().hosts().size() != extent.nodes()) {
      loaded = refresh(NOTHING, extent);
    }
    cached = loaded;
    return loaded.fleet();
  }

  private Loaded refresh(Loaded known, Extent extent) {
    List<Node> changed = nodes.changedAfter(known.index()).stream().map(StoredNode::node).toList();
    Map<UUID, List<Claim>> claims =
        allocations.holdingResourcesOn(changed.stream().map(Node::id).toList()).stream()
            .map(StoredAllocation::allocation)
            .collect(
                Collectors.groupingBy(
                    Allocation::node, Collectors.mapping(Claim::of, Collectors.toList())));
    Map<UUID, Host> hosts = new HashMap<>();
    known.fleet().hosts().forEach(host -> hosts.put(host.node().id(), host));
    changed.forEach(
        node -> hosts.put(node.id(), Host.of(node, claims.getOrDefault(node.id(), List.of()))));
    return new Loaded(extent.index(), Fleet.of(hosts.values()));
  }
}
