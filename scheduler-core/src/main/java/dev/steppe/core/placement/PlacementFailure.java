package dev.steppe.core.placement;

import static dev.steppe.jobspec.text.Plurals.count;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.placement.Obstacle.Kind;
import dev.steppe.jobspec.job.Copy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Why an instance found no node. The counts are those of Nomad's allocation metrics, except that a
 * node counts under every rule that it breaks, not only the first.
 *
 * @param nodesInPool nodes of the job's pool that take work
 * @param nodesAvailable those of them in the job's datacenters, by datacenter
 * @param nodes what ruled out each node, the nearest misses first; at most {@link #MAX_NODES}
 * @param nodesOmitted how many more nodes were ruled out
 */
public record PlacementFailure(
    String group,
    int nodesInPool,
    Map<String, Integer> nodesAvailable,
    int nodesFiltered,
    Map<String, Integer> classFiltered,
    Map<String, Integer> constraintFiltered,
    int nodesExhausted,
    Map<String, Integer> classExhausted,
    Map<String, Integer> dimensionExhausted,
    List<RuledOut> nodes,
    int nodesOmitted)
    implements Placement {

  public static final int MAX_NODES = 50;

  /** A node, and everything that rules it out. */
  public record RuledOut(UUID node, String name, List<Obstacle> obstacles) {
    public RuledOut {
      obstacles = List.copyOf(obstacles);
    }

    public String describe() {
      return obstacles.stream()
          .map(Obstacle::describe)
          .collect(Collectors.joining("; ", name + ": ", ""));
    }

    private Kind gravest() {
      return Collections.min(obstacles.stream().map(Obstacle::kind).toList());
    }
  }

  public PlacementFailure {
    nodesAvailable = Copy.sorted(nodesAvailable);
    classFiltered = Copy.sorted(classFiltered);
    constraintFiltered = Copy.sorted(constraintFiltered);
    classExhausted = Copy.sorted(classExhausted);
    dimensionExhausted = Copy.sorted(dimensionExhausted);
    nodes = List.copyOf(nodes);
  }

  /** For nodes that were ruled out before the placer was asked. */
  public static PlacementFailure of(String group, Map<Node, List<Obstacle>> nodes) {
    var builder = new Builder();
    nodes.forEach((node, obstacles) -> builder.add(node, true, obstacles));
    return builder.build(group);
  }

  public int nodesEvaluated() {
    return nodesFiltered + nodesExhausted;
  }

  /** One line, such as {@code memory exhausted on 2 nodes}. */
  public String summary() {
    if (nodesEvaluated() == 0) {
      return "no node in the job's datacenters and pool takes work";
    }
    List<String> parts = new ArrayList<>();
    constraintFiltered.forEach((rule, n) -> parts.add(rule + " ruled out " + count(n, "node")));
    dimensionExhausted.forEach((rule, n) -> parts.add(rule + " exhausted on " + count(n, "node")));
    return String.join("; ", parts);
  }

  /**
   * What rules out the nodes that come nearest. It has no numbers, so a like node more or less
   * leaves it alone.
   */
  public String cause() {
    if (!dimensionExhausted.isEmpty()) {
      return "The nodes that qualify have run out of: %s."
          .formatted(String.join("; ", dimensionExhausted.keySet()));
    }
    Stream<String> rules =
        constraintFiltered.isEmpty()
            ? nodes.stream()
                .flatMap(node -> node.obstacles().stream())
                .filter(obstacle -> obstacle.kind() == Kind.UNAVAILABLE)
                .map(each -> "%s (%s)".formatted(each.rule(), each.detail()))
            : constraintFiltered.keySet().stream();
    return nodes.isEmpty()
        ? "The cluster has no nodes."
        : rules
            .distinct()
            .sorted()
            .collect(Collectors.joining("; ", "Every node is ruled out, by: ", "."));
  }

  /** Sums up the nodes that were ruled out. */
  static final class Builder {
    private final Tally filtered = new Tally();
    private final Tally exhausted = new Tally();
    private final Map<String, Integer> available = new TreeMap<>();
    private final List<RuledOut> nodes = new ArrayList<>();
    private int inPool;

    void add(Node node, boolean isInPool, List<Obstacle> obstacles) {
      var ruledOut = new RuledOut(node.id(), node.profile().name(), obstacles);
      nodes.add(ruledOut);
      if (isInPool && node.acceptsWork()) {
        inPool++;
      }
      Kind kind = ruledOut.gravest();
      if (kind != Kind.UNAVAILABLE) {
        available.merge(node.profile().datacenter(), 1, Integer::sum);
        (kind == Kind.FILTERED ? filtered : exhausted).add(node, obstacles, kind);
      }
    }

    PlacementFailure build(String group) {
      List<RuledOut> nearest =
          nodes.stream()
              .sorted(Comparator.comparing(RuledOut::gravest).reversed())
              .limit(MAX_NODES)
              .toList();
      return new PlacementFailure(
          group,
          inPool,
          available,
          filtered.nodes,
          filtered.byClass,
          filtered.byRule,
          exhausted.nodes,
          exhausted.byClass,
          exhausted.byRule,
          nearest,
          nodes.size() - nearest.size());
    }
  }

  private static final class Tally {
    private final Map<String, Integer> byClass = new TreeMap<>();
    private final Map<String, Integer> byRule = new TreeMap<>();
    private int nodes;

    void add(Node node, List<Obstacle> obstacles, Kind kind) {
      nodes++;
      if (!node.profile().nodeClass().isEmpty()) {
        byClass.merge(node.profile().nodeClass(), 1, Integer::sum);
      }
      obstacles.stream()
          .filter(obstacle -> obstacle.kind() == kind)
          .map(Obstacle::rule)
          .distinct()
          .forEach(rule -> byRule.merge(rule, 1, Integer::sum));
    }
  }
}
