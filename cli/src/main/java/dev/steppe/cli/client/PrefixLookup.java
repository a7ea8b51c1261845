package dev.steppe.cli.client;

import dev.steppe.client.ClientException;
import dev.steppe.client.Query;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.node.NodeStub;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the one thing that a user means by the start of its ID. */
public final class PrefixLookup {
  private static final int MAX_SHOWN = 10;

  private PrefixLookup() {}

  public static String job(SteppeClient api, String prefix) {
    if (api.namespace().equals("*")) {
      throw new ClientException(
          "A job's ID is its own only within a namespace. Name one with -namespace; * is for lists.");
    }
    return only("job", prefix, matches(api.jobs().list(), prefix), JobStub::id).id();
  }

  public static AllocationView allocation(SteppeClient api, String prefix) {
    return only(
        "allocation", prefix, matches(api.allocations().list(), prefix), AllocationView::id);
  }

  public static DeploymentView deployment(SteppeClient api, String prefix) {
    return only(
        "deployment", prefix, matches(api.deployments().list(), prefix), DeploymentView::id);
  }

  public static EvaluationView evaluation(SteppeClient api, String prefix) {
    return only(
        "evaluation", prefix, matches(api.evaluations().list(), prefix), EvaluationView::id);
  }

  /** A node is also found by its name. */
  public static String node(SteppeClient api, String prefixOrName) {
    List<NodeStub> all = api.nodes().list().get();
    List<NodeStub> named = all.stream().filter(node -> node.name().equals(prefixOrName)).toList();
    return only(
            "node",
            prefixOrName,
            named.isEmpty()
                ? all.stream().filter(node -> node.id().startsWith(prefixOrName)).toList()
                : named,
            NodeStub::id)
        .id();
  }

  private static <T> List<T> matches(Query<List<T>> all, String prefix) {
    return all.startingWith(prefix).limit(MAX_SHOWN + 1).get();
  }

  private static <T> T only(String kind, String prefix, List<T> matches, Function<T, String> id) {
    // An unset shell variable must not pick the only job there is.
    if (prefix.isBlank()) {
      throw new ClientException("The %s's ID is empty.".formatted(kind));
    }
    if (matches.isEmpty()) {
      throw new ClientException("No %s has an ID that starts with \"%s\".".formatted(kind, prefix));
    }
    if (matches.size() == 1) {
      return matches.getFirst();
    }
    return matches.stream()
        .filter(match -> id.apply(match).equals(prefix))
        .findFirst()
        .orElseThrow(() ->
            new ClientException(
                "More than one %s matches \"%s\":\n  %s"
                    .formatted(
                        kind,
                        prefix,
                        matches.stream()
                            .limit(MAX_SHOWN)
                            .map(id)
                            .collect(Collectors.joining("\n  ")))));
  }
}
