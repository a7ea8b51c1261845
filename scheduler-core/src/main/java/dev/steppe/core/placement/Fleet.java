package dev.steppe.core.placement;

import static java.util.stream.Collectors.groupingBy;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.volume.VolumeCatalog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Every node with the claims on it, at one moment, in order of name. Immutable. */
public final class Fleet {

  private static final Comparator<NodeSnapshot> BY_NAME =
      Comparator.comparing((NodeSnapshot host) -> host.node().profile().name())
          .thenComparing(host -> host.node().id());

  private final List<NodeSnapshot> hosts;
  private final Map<UUID, Integer> positions;

  private final VolumeCatalog volumes;

  private Fleet(List<NodeSnapshot> hosts, Map<UUID, Integer> positions, VolumeCatalog volumes) {
    this.volumes = volumes;
    this.hosts = Collections.unmodifiableList(hosts);
    this.positions = positions;
  }

  public static Fleet of(Collection<NodeSnapshot> hosts) {
    List<NodeSnapshot> sorted = hosts.stream().sorted(BY_NAME).toList();
    Map<UUID, Integer> positions = HashMap.newHashMap(sorted.size());
    sorted.forEach(host -> positions.put(host.node().id(), positions.size()));
    return new Fleet(sorted, positions, VolumeCatalog.EMPTY);
  }

  public static Fleet of(Collection<Node> nodes, Collection<Allocation> allocations) {
    return of(nodes.stream().map(node -> NodeSnapshot.of(node, List.of())).toList())
        .apply(allocations);
  }

  public List<NodeSnapshot> hosts() {
    return hosts;
  }

  public VolumeCatalog volumes() {
    return volumes;
  }

  public Fleet with(VolumeCatalog catalog) {
    return new Fleet(hosts, positions, catalog);
  }

  public Optional<NodeSnapshot> host(UUID node) {
    return Optional.ofNullable(positions.get(node)).map(hosts::get);
  }

  public Optional<Node> node(UUID node) {
    return host(node).map(NodeSnapshot::node);
  }

  /** This fleet once the given allocations are new, changed or ended. */
  public Fleet apply(Collection<Allocation> changed) {
    List<NodeSnapshot> next = new ArrayList<>(hosts);

    for (Allocation allocation : changed) {
      int position = position(allocation.node());
      if (position >= 0 && !next.get(position).nodeClaims().reflects(allocation)) {
        if (next.get(position) == hosts.get(position)) {
          next.set(position, hosts.get(position).copy());
        }
        next.get(position).nodeClaims().apply(allocation);
      }
    }
    return new Fleet(
        next,
        positions,
        volumes.with(
            changed.stream()
                .filter(each -> !each.intent().grant().volumes().isEmpty() && isNew(each))
                .toList()));
  }

  /** This fleet with a node of its own in another state. */
  public Fleet with(Node node) {
    List<NodeSnapshot> next = new ArrayList<>(hosts);
    next.set(
        position(node.id()),
        NodeSnapshot.of(node, List.copyOf(hosts.get(position(node.id())).claims())));
    return new Fleet(next, positions, volumes);
  }

  /**
   * Why a decision made on an older snapshot cannot be committed; empty if it can. This fleet must
   * hold the freshly read host of every changed allocation. Only one that is new, or has a new
   * grant, can be in conflict.
   */
  public Optional<String> conflict(Collection<Allocation> changed) {
    return changed.stream().collect(groupingBy(Allocation::node)).entrySet().stream()
        .flatMap(entry -> CapacityCheck.conflict(host(entry.getKey()), entry.getValue()).stream())
        .min(Comparator.naturalOrder())
        .or(() -> VolumeCheck.conflict(this, changed));
  }

  /** A node's place in {@link #hosts()}, or -1. */
  int position(UUID node) {
    return positions.getOrDefault(node, -1);
  }

  /** Whether it has yet to be given its share of its node. */
  boolean isNew(Allocation allocation) {
    return allocation.holdsResources()
        && host(allocation.node()).map(host -> host.nodeClaims().claim(allocation.id())).isEmpty();
  }
}
