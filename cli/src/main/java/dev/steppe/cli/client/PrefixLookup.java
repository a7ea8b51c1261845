package dev.steppe.cli.client;

import dev.steppe.client.ApiQuery;
import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.node.NodeStub;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the one thing that a user means by the start of its ID. */
public final class PrefixLookup {
  private static final int MAX_SHOWN = 10;

  private PrefixLookup() {}

  public static String job(SteppeClient api, String prefix) {
    if (api.namespace().equals("*")) {
      throw new ClientException(
          "A job's ID is its own only within a namespace. Name one with -namespace; * is for lists.");
    }
    return find("job", prefix, api.jobs().list(), JobStub::id).id();
  }

  public static AllocationView allocation(SteppeClient api, String prefix) {
    return find("allocation", prefix, api.allocations().list(), AllocationView::id);
  }

  public static DeploymentView deployment(SteppeClient api, String prefix) {
    return find("deployment", prefix, api.deployments().list(), DeploymentView::id);
  }

  public static EvaluationView evaluation(SteppeClient api, String prefix) {
    return find("evaluation", prefix, api.evaluations().list(), EvaluationView::id);
  }

  /** A node is also found by its name. */
  public static String node(SteppeClient api, String prefixOrName) {
    List<NodeStub> all = api.nodes().list().get();
    List<NodeStub> found = all.stream().filter(node -> node.name().equals(prefixOrName)).toList();
    if (found.isEmpty()) {
      found = all.stream().filter(node -> node.id().startsWith(prefixOrName)).toList();
    }
    return only("node", prefixOrName, found, NodeStub::id).id();
  }

  /** The error for a prefix that fits each of {@code matches}. */
  public static ClientException ambiguous(String kind, String prefix, Stream<String> matches) {
    String list = matches.collect(Collectors.joining("\n  "));
    return new ClientException(
        "More than one %s matches \"%s\":\n  %s".formatted(kind, prefix, list));
  }

  public static <T> T find(
      String kind, String prefix, ApiQuery<List<T>> all, Function<T, String> id) {
    return only(kind, prefix, all.startingWith(prefix).limit(MAX_SHOWN + 1).get(), id);
  }

  public static <T> T only(String kind, String prefix, List<T> matches, Function<T, String> id) {
    // An unset shell variable must not pick the only job there is.
    if (prefix.trim().isEmpty()) {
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
        .orElseThrow(() -> ambiguous(kind, prefix, matches.stream().limit(MAX_SHOWN).map(id)));
  }
}
