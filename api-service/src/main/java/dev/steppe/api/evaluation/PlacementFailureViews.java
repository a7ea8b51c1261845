package dev.steppe.api.evaluation;

import dev.steppe.core.placement.PlacementFailure;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.json.WireNames;

/** Puts the placer's account of a failure into Nomad's shape. */
public final class PlacementFailureViews {
  private PlacementFailureViews() {}

  /** The metrics of a group of which {@code count} instances found no node. */
  public static PlacementMetrics metrics(PlacementFailure failure, int count) {
    return new PlacementMetrics(
        failure.nodesEvaluated(),
        failure.nodesInPool(),
        failure.nodesAvailable(),
        failure.nodesFiltered(),
        failure.classFiltered(),
        failure.constraintFiltered(),
        failure.nodesExhausted(),
        failure.classExhausted(),
        failure.dimensionExhausted(),
        Math.max(0, count - 1),
        failure.nodes().stream().map(PlacementFailureViews::view).toList(),
        failure.nodesOmitted());
  }

  private static PlacementMetrics.RuledOutNode view(PlacementFailure.RuledOut node) {
    return new PlacementMetrics.RuledOutNode(
        node.node().toString(),
        node.name(),
        node.obstacles().stream()
            .map(it ->
                new PlacementMetrics.ObstacleView(WireNames.of(it.kind()), it.rule(), it.detail()))
            .toList());
  }
}
