package dev.steppe.core.placement;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Positions in a fleet, split by the value of a node property, and each part by the next. */
final class Partition {
  private final int[] positions;
  private final Map<Optional<String>, Partition> parts = new HashMap<>();

  Partition(List<NodeSnapshot> hosts, List<Operand> properties) {
    this(hosts, IntStream.range(0, hosts.size()).toArray(), properties);
  }

  private Partition(List<NodeSnapshot> hosts, int[] positions, List<Operand> properties) {
    this.positions = positions;
    if (!properties.isEmpty()) {
      Map<Optional<String>, IntStream.Builder> byValue = new HashMap<>();
      for (int position : positions) {
        String value = properties.getFirst().on(hosts.get(position).node());
        byValue.computeIfAbsent(Optional.ofNullable(value), _ -> IntStream.builder()).add(position);
      }
      List<Operand> rest = properties.subList(1, properties.size());
      byValue.forEach((value, sharing) ->
          parts.put(value, new Partition(hosts, sharing.build().toArray(), rest)));
    }
  }

  /** To be read only. */
  int[] positions() {
    return positions;
  }

  /** To be read only. The value is empty for the nodes that lack the property. */
  Map<Optional<String>, Partition> parts() {
    return parts;
  }
}
