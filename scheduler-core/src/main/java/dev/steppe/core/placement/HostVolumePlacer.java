package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.volume.DynamicVolume;
import dev.steppe.jobspec.job.Constraint;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** Chooses the node on which a dynamic host volume is made. */
public final class HostVolumePlacer {
  private HostVolumePlacer() {}

  /** Of the nodes that meet the constraints, the one with the fewest of {@code existing}. */
  public static Optional<Node> choose(
      Collection<Node> nodes, List<Constraint> constraints, Collection<DynamicVolume> existing) {
    List<ConstraintMatcher> conditions =
        constraints.stream()
            .map(each -> new ConstraintMatcher(each.attribute(), each.operator(), each.value()))
            .toList();
    Map<UUID, Long> counts =
        existing.stream()
            .collect(Collectors.groupingBy(DynamicVolume::node, Collectors.counting()));
    return nodes.stream()
        .filter(node -> conditions.stream().allMatch(condition -> condition.holdsOn(node)))
        .min(
            Comparator.comparing((Node node) -> counts.getOrDefault(node.id(), 0L))
                .thenComparing(node -> node.profile().name()));
  }
}
