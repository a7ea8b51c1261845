package dev.steppe.cli.client.api;

import dev.steppe.cli.client.ClientException;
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

  public static String job(Api api, String prefix) {
    if (api.namespace().equals("*")) {
      throw new ClientException(
          "A job's ID is its own only within a namespace. Name one with -namespace; * is for lists.");
    }
    return only("job", prefix, api.list(starting("jobs", prefix), JobStub[].class), JobStub::id)
        .id();
  }

  public static AllocationView allocation(Api api, String prefix) {
    return only(
        "allocation",
        prefix,
        api.list(starting("allocations", prefix), AllocationView[].class),
        AllocationView::id);
  }

  public static DeploymentView deployment(Api api, String prefix) {
    return only(
        "deployment",
        prefix,
        api.list(starting("deployments", prefix), DeploymentView[].class),
        DeploymentView::id);
  }

  public static EvaluationView evaluation(Api api, String prefix) {
    return only(
        "evaluation",
        prefix,
        api.list(starting("evaluations", prefix), EvaluationView[].class),
        EvaluationView::id);
  }

  /** A node is also found by its name. */
  public static String node(Api api, String prefixOrName) {
    List<NodeStub> all = api.list(ApiPath.of("nodes"), NodeStub[].class);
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

  private static ApiPath starting(String collection, String prefix) {
    return ApiPath.of(collection).with("prefix", prefix).with("per_page", MAX_SHOWN + 1);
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
