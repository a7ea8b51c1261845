package dev.steppe.wire.evaluation;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/**
 * Why instances of a group found no node.
 *
 * @param coalescedFailures how many more instances failed besides the first
 * @param ruledOut (Steppe) everything that rules out each node, the nearest misses first
 * @param ruledOutOmitted (Steppe) how many more nodes were ruled out than are listed
 */
@Wire
public record PlacementMetrics(
    int nodesEvaluated,
    int nodesInPool,
    Map<String, Integer> nodesAvailable,
    int nodesFiltered,
    Map<String, Integer> classFiltered,
    Map<String, Integer> constraintFiltered,
    int nodesExhausted,
    Map<String, Integer> classExhausted,
    Map<String, Integer> dimensionExhausted,
    int coalescedFailures,
    List<RuledOutNode> ruledOut,
    int ruledOutOmitted) {

  /**
   * Those of a placed instance: only the node that took it is recorded. With none, Nomad's CLI
   * would print that no node was eligible.
   */
  public static final PlacementMetrics PLACED =
      new PlacementMetrics(
          1, 0, Map.of(), 0, Map.of(), Map.of(), 0, Map.of(), Map.of(), 0, List.of(), 0);

  /** A node that cannot take the instance. */
  @Wire
  public record RuledOutNode(String nodeId, String nodeName, List<ObstacleView> obstacles) {}

  /**
   * One thing that rules a node out.
   *
   * @param kind {@code unavailable}, {@code filtered} or {@code exhausted}
   * @param detail the values on this node
   */
  @Wire
  public record ObstacleView(String kind, String rule, String detail) {}
}
