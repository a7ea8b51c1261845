package dev.steppe.core.placement;

import static java.util.stream.Collectors.groupingBy;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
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

  private static final Comparator<Host> BY_NAME =
      Comparator.comparing((Host host) -> host.node().profile().name())
          .thenComparing(host -> host.node().id());

  private final List<Host> hosts;
  private final Map<UUID, Integer> positions;

  private Fleet(List<Host> hosts, Map<UUID, Integer> positions) {
    this.hosts = Collections.unmodifiableList(hosts);
    this.positions = positions;
  }

  public static Fleet of(Collection<Host> hosts) {
    List<Host> sorted = hosts.stream().sorted(BY_NAME).toList();
    Map<UUID, Integer> positions = HashMap.newHashMap(sorted.size());
    for (Host host : sorted) {
      positions.put(host.node().id(), positions.size());
    }
    return new Fleet(sorted, positions);
  }

  public static Fleet of(Collection<Node> nodes, Collection<Allocation> allocations) {
    return of(nodes.stream().map(node -> Host.of(node, List.of())).toList()).apply(allocations);
  }

  public List<Host> hosts() {
    return hosts;
  }

  public Optional<Host> host(UUID node) {
    return Optional.ofNullable(positions.get(node)).map(hosts::get);
  }

  public Optional<Node> node(UUID node) {
    return host(node).map(Host::node);
  }

  /** This fleet with one more host, or with a newer value of one that it has. */
  public Fleet with(Host host) {
    List<Host> next = new ArrayList<>(hosts);
    Integer position = positions.get(host.node().id());
    if (position == null) {
      next.add(host);
      return of(next);
    }
    Host before = next.set(position, host);
    return BY_NAME.compare(before, host) == 0 ? new Fleet(next, positions) : of(next);
  }

  /** This fleet once the given allocations are new, changed or ended. */
  public Fleet apply(Collection<Allocation> changed) {
    List<Host> next = new ArrayList<>(hosts);
    byNode(changed)
        .forEach((node, allocations) -> {
          Integer position = positions.get(node);
          if (position != null) {
            next.set(position, next.get(position).apply(allocations));
          }
        });
    return new Fleet(next, positions);
  }

  /**
   * Why a decision made on an older snapshot cannot be committed; empty if it can. This fleet must
   * hold the freshly read host of every changed allocation. Only one that is new, or has a new
   * grant, can be in conflict.
   */
  public Optional<String> conflict(Collection<Allocation> changed) {
    return byNode(changed).entrySet().stream()
        .flatMap(entry -> Admission.conflict(host(entry.getKey()), entry.getValue()).stream())
        .min(Comparator.naturalOrder());
  }

  /** A node's place in {@link #hosts()}, or -1. */
  int position(UUID node) {
    return positions.getOrDefault(node, -1);
  }

  private static Map<UUID, List<Allocation>> byNode(Collection<Allocation> allocations) {
    return allocations.stream().collect(groupingBy(Allocation::node));
  }
}
