package dev.steppe.core.placement;

import dev.steppe.core.cluster.NodeProfile.Capacity;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What each node of a fleet offers and has given, by position. Immutable. Each placement reads all
 * of it, and fetching it from 10,000 separate nodes took most of a placement's time.
 */
final class FleetUsage {
  private static final int CHUNK = ChunkedList.CHUNK;

  private final Capacity[] capacities;

  /** For each chunk of positions, the wanted CPU and memory of each in turn. */
  private final ChunkedList<long[]> wanted;

  private FleetUsage(Capacity[] capacities, ChunkedList<long[]> wanted) {
    this.capacities = capacities;
    this.wanted = wanted;
  }

  static FleetUsage of(List<NodeSnapshot> hosts) {
    Map<Capacity, Capacity> alike = new HashMap<>();
    long[][] wanted = new long[Math.ceilDiv(hosts.size(), CHUNK)][2 * CHUNK];
    for (int position = 0; position < hosts.size(); position++) {
      enter(wanted[position / CHUNK], position, hosts.get(position));
    }
    return new FleetUsage(
        hosts.stream()
            .map(host -> alike.computeIfAbsent(host.node().profile().capacity(), same -> same))
            .toArray(Capacity[]::new),
        ChunkedList.of(Arrays.asList(wanted)));
  }

  /** With other claims at some positions. */
  FleetUsage with(Map<Integer, NodeSnapshot> edited) {
    Map<Integer, long[]> chunks = new HashMap<>();
    edited.forEach((position, host) ->
        enter(
            chunks.computeIfAbsent(position / CHUNK, chunk -> wanted.get(chunk).clone()),
            position,
            host));
    return new FleetUsage(capacities, wanted.with(chunks));
  }

  private static void enter(long[] chunk, int position, NodeSnapshot host) {
    chunk[2 * (position % CHUNK)] = host.nodeClaims().usage().wanted(Resource.CPU);
    chunk[2 * (position % CHUNK) + 1] = host.nodeClaims().usage().wanted(Resource.MEMORY);
  }

  Capacity capacity(int position) {
    return capacities[position];
  }

  long wantedCpuMhz(int position) {
    return wanted.get(position / CHUNK)[2 * (position % CHUNK)];
  }

  long wantedMemoryMb(int position) {
    return wanted.get(position / CHUNK)[2 * (position % CHUNK) + 1];
  }
}
