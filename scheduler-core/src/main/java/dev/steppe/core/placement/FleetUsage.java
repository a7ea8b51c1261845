package dev.steppe.core.placement;

import dev.steppe.core.cluster.NodeProfile.Capacity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What each node of a fleet offers and has given, by position. Immutable. Each placement reads all
 * of it, and fetching it from 10,000 separate nodes took most of a placement's time.
 */
final class FleetUsage {
  private final Capacity[] capacities;
  private final long[] wantedCpuMhz;
  private final long[] wantedMemoryMb;

  private FleetUsage(Capacity[] capacities, long[] wantedCpuMhz, long[] wantedMemoryMb) {
    this.capacities = capacities;
    this.wantedCpuMhz = wantedCpuMhz;
    this.wantedMemoryMb = wantedMemoryMb;
  }

  static FleetUsage of(List<NodeSnapshot> hosts) {
    Map<Capacity, Capacity> alike = new HashMap<>();
    return new FleetUsage(
        hosts.stream()
            .map(host -> alike.computeIfAbsent(host.node().profile().capacity(), same -> same))
            .toArray(Capacity[]::new),
        hosts.stream().mapToLong(host -> host.nodeClaims().usage().wanted(Resource.CPU)).toArray(),
        hosts.stream()
            .mapToLong(host -> host.nodeClaims().usage().wanted(Resource.MEMORY))
            .toArray());
  }

  /** With other claims at some positions. */
  FleetUsage with(Map<Integer, NodeClaims> edited) {
    var next = new FleetUsage(capacities, wantedCpuMhz.clone(), wantedMemoryMb.clone());
    edited.forEach((position, claims) -> {
      next.wantedCpuMhz[position] = claims.usage().wanted(Resource.CPU);
      next.wantedMemoryMb[position] = claims.usage().wanted(Resource.MEMORY);
    });
    return next;
  }

  Capacity capacity(int position) {
    return capacities[position];
  }

  long wantedCpuMhz(int position) {
    return wantedCpuMhz[position];
  }

  long wantedMemoryMb(int position) {
    return wantedMemoryMb[position];
  }
}
