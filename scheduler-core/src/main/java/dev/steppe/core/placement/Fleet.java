package dev.steppe.core.placement;

import static java.util.stream.Collectors.groupingBy;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Every node with the claims on it, at one moment, in order of name. Immutable. */
public final class Fleet {

  private static final Comparator<NodeSnapshot> BY_NAME =
      Comparator.comparing((NodeSnapshot host) -> host.node().profile().name())
          .thenComparing(host -> host.node().id());

  /** What depends on the nodes alone, and so is shared by fleets that differ only in claims. */
  private record Index(Map<UUID, Integer> positions, Set<UUID> down, boolean anyDrains) {}

  private final List<NodeSnapshot> hosts;
  private final Index index;

  private Fleet(List<NodeSnapshot> hosts, Index index) {
    this.hosts = Collections.unmodifiableList(hosts);
    this.index = index;
  }

  public static Fleet of(Collection<NodeSnapshot> hosts) {
    List<NodeSnapshot> sorted = hosts.stream().sorted(BY_NAME).toList();
    Map<UUID, Integer> positions = HashMap.newHashMap(sorted.size());
    Set<UUID> down = new HashSet<>();
    boolean anyDrains = false;
    for (NodeSnapshot host : sorted) {
      Node node = host.node();
      positions.put(node.id(), positions.size());
      if (node.status() != Node.Status.READY) {
        down.add(node.id());
      }
      anyDrains |= node.drain() != null;
    }
    return new Fleet(sorted, new Index(positions, down, anyDrains));
  }

  public static Fleet of(Collection<Node> nodes, Collection<Allocation> allocations) {
    return of(nodes.stream().map(node -> NodeSnapshot.of(node, List.of())).toList())
        .apply(allocations);
  }

  public List<NodeSnapshot> hosts() {
    return hosts;
  }

  public Optional<NodeSnapshot> host(UUID node) {
    return Optional.ofNullable(index.positions().get(node)).map(hosts::get);
  }

  public Optional<Node> node(UUID node) {
    return host(node).map(NodeSnapshot::node);
  }

  /** Whether the node exists and is ready. Every pass of a decision asks this per allocation. */
  public boolean isReady(UUID node) {
    return index.positions().containsKey(node) && !index.down().contains(node);
  }

  public boolean anyNodeDrains() {
    return index.anyDrains();
  }

  /** This fleet once the given allocations are new, changed or ended. */
  public Fleet apply(Collection<Allocation> changed) {
    List<NodeSnapshot> next = new ArrayList<>(hosts);
    // In a loop of their own, the look-ups wait for memory together and not one after another.
    int[] positions = changed.stream().mapToInt(each -> position(each.node())).toArray();
    int done = 0;
    for (Allocation allocation : changed) {
      int position = positions[done++];
      if (position >= 0 && !next.get(position).ledger().reflects(allocation)) {
        if (next.get(position) == hosts.get(position)) {
          next.set(position, hosts.get(position).copy());
        }
        next.get(position).ledger().apply(allocation);
      }
    }
    return new Fleet(next, index);
  }

  /**
   * Why a decision made on an older snapshot cannot be committed; empty if it can. This fleet must
   * hold the freshly read host of every changed allocation. Only one that is new, or has a new
   * grant, can be in conflict.
   */
  public Optional<String> conflict(Collection<Allocation> changed) {
    return changed.stream().collect(groupingBy(Allocation::node)).entrySet().stream()
        .flatMap(entry -> CapacityCheck.conflict(host(entry.getKey()), entry.getValue()).stream())
        .min(Comparator.naturalOrder());
  }

  /** A node's place in {@link #hosts()}, or -1. */
  int position(UUID node) {
    return index.positions().getOrDefault(node, -1);
  }
}
