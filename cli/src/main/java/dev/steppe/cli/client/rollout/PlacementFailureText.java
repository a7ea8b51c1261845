package dev.steppe.cli.client.rollout;

import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.evaluation.PlacementMetrics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Says why instances found no node. */
public final class PlacementFailureText {
  private static final int NODES_SHOWN = 5;

  private PlacementFailureText() {}

  /** One line for each node that was ruled out. */
  public static List<String> byNode(PlacementMetrics metrics, boolean all) {
    List<PlacementMetrics.RuledOutNode> shown =
        metrics.ruledOut().stream().limit(all ? Long.MAX_VALUE : NODES_SHOWN).toList();
    List<String> lines = new ArrayList<>();
    for (PlacementMetrics.RuledOutNode node : shown) {
      lines.add(
          node.obstacles().stream()
              .map(obstacle -> obstacle.rule() + ": " + obstacle.detail())
              .collect(Collectors.joining("; ", "node " + node.nodeName() + ": ", "")));
    }
    int more = metrics.ruledOut().size() - shown.size() + metrics.ruledOutOmitted();
    if (more > 0) {
      lines.add("and " + Phrases.count(more, "more node"));
    }
    return lines.isEmpty() ? List.of("the cluster has no nodes") : lines;
  }

  /** How many found no node, in words. */
  public static String instances(PlacementMetrics metrics) {
    return Phrases.count(metrics.coalescedFailures() + 1L, "instance");
  }

  /** Prints an evaluation's placement failures, and returns whether it has any. */
  public static boolean print(Screen screen, EvaluationView evaluation) {
    Map<String, PlacementMetrics> failures =
        Objects.requireNonNullElse(evaluation.failedTgAllocs(), Map.of());
    failures.forEach((group, metrics) -> {
      screen.line(
          Span.notable(
              "Group \"%s\" has %s waiting for room:".formatted(group, instances(metrics))));
      byNode(metrics, screen.verbose()).forEach(line -> screen.line("  ", line));
    });
    return !failures.isEmpty();
  }
}
