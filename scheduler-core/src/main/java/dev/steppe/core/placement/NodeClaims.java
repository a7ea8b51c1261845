package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The claims on one node, in order of arrival, with running totals. */
final class NodeClaims {
  private final Map<UUID, Claim> byAllocation = new LinkedHashMap<>();
  private final Map<UUID, Claim> stopping = new LinkedHashMap<>();
  private NodeUsage usage = NodeUsage.NONE;

  // Without this index, placing 10,000 instances on one large node takes seconds.
  private final Map<Integer, List<Claim>> byPort = new HashMap<>();

  NodeClaims copy() {
    var copy = new NodeClaims();
    copy.byAllocation.putAll(byAllocation);
    copy.stopping.putAll(stopping);
    copy.byPort.putAll(byPort);
    copy.usage = usage;
    return copy;
  }

  /** Adds a claim, or replaces the one that its allocation had. */
  void put(Claim claim) {
    subtract(byAllocation.put(claim.allocation(), claim));
    usage = usage.plus(claim, 1);
    for (int port : claim.ports()) {
      byPort.put(port, Stream.concat(onPort(port).stream(), Stream.of(claim)).toList());
    }
    if (claim.stopping()) {
      stopping.put(claim.allocation(), claim);
    }
  }

  boolean reflects(Allocation allocation) {
    return Objects.equals(
        byAllocation.get(allocation.id()),
        allocation.holdsResources() ? Claim.of(allocation) : null);
  }

  void apply(Allocation allocation) {
    if (allocation.holdsResources()) {
      put(Claim.of(allocation));
    } else {
      subtract(byAllocation.remove(allocation.id()));
    }
  }

  private void subtract(@Nullable Claim claim) {
    if (claim != null) {
      usage = usage.plus(claim, -1);
      stopping.remove(claim.allocation());
      for (int port : claim.ports()) {
        List<Claim> others = onPort(port).stream().filter(other -> !other.equals(claim)).toList();
        byPort.compute(port, (_, _) -> others.isEmpty() ? null : others);
      }
    }
  }

  @Nullable Claim claim(UUID allocation) {
    return byAllocation.get(allocation);
  }

  Collection<Claim> all() {
    return Collections.unmodifiableCollection(byAllocation.values());
  }

  /** At most one wanted claim, and any that are stopping. */
  List<Claim> onPort(int port) {
    return byPort.getOrDefault(port, List.of());
  }

  /** At most one wanted claim, and any that are stopping. */
  List<Claim> onCore(int core) {
    return byAllocation.values().stream().filter(claim -> claim.cores().contains(core)).toList();
  }

  /** At most one wanted claim, and any that are stopping. */
  List<Claim> onDevice(String id) {
    return byAllocation.values().stream()
        .filter(claim -> claim.grant().devices().contains(id))
        .toList();
  }

  /** In the order in which they were told to stop. */
  Collection<Claim> stopping() {
    return stopping.values();
  }

  NodeUsage usage() {
    return usage;
  }
}
