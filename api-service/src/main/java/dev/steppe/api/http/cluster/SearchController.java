package dev.steppe.api.http.cluster;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.evaluation.Evaluations;
import dev.steppe.api.http.query.Bodies;
import dev.steppe.api.http.query.Scope;
import dev.steppe.api.http.query.WriteMapping;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.node.Nodes;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Cluster")
class SearchController {
  private static final int MAX_MATCHES = 20;

  /** For each context, the IDs in a namespace that start with a prefix. */
  private final Map<String, BiFunction<String, String, Stream<?>>> finders = new TreeMap<>();

  SearchController(
      Jobs jobs,
      Allocations allocations,
      Evaluations evaluations,
      Deployments deployments,
      Nodes nodes) {
    finders.put(
        "jobs",
        (namespace, prefix) -> jobs.list(namespace, prefix).stream().map(it -> it.key().id()));
    finders.put(
        "allocs",
        (namespace, prefix) ->
            allocations.list(namespace, prefix).stream().map(StoredAllocation::id));
    finders.put(
        "evals",
        (namespace, prefix) ->
            evaluations.list(namespace, prefix).stream().map(it -> it.value().id()));
    finders.put(
        "deployment",
        (namespace, prefix) ->
            deployments.list(namespace, prefix).stream().map(it -> it.value().id()));
    finders.put("nodes", (_, prefix) -> nodes.list(prefix).stream().map(it -> it.node().id()));
    finders.put(
        "namespaces",
        (_, prefix) -> Stream.of(Scope.DEFAULT_NAMESPACE).filter(name -> name.startsWith(prefix)));
  }

  @Operation(summary = "Find the IDs that start with a prefix")
  @WriteMapping("/v1/search")
  SearchResponse search(@RequestBody SearchRequest request, Scope scope) {
    String context = Bodies.required(request.context(), "Context");
    if (!context.equals("all") && !finders.containsKey(context)) {
      throw Bodies.invalid(
          "The context \"%s\" is not supported. Use all, %s."
              .formatted(context, String.join(", ", finders.keySet())));
    }
    String start = Bodies.text(request.prefix());
    if (start.contains("\0")) {
      throw Bodies.invalid("A prefix cannot hold a NUL character.");
    }
    Map<String, List<String>> matches = new TreeMap<>();
    Map<String, Boolean> truncations = new TreeMap<>();
    finders.forEach((name, finder) -> {
      if (context.equals("all") || context.equals(name)) {
        List<String> ids = finder.apply(scope.namespace(), start).map(Object::toString).toList();
        matches.put(name, ids.stream().limit(MAX_MATCHES).toList());
        truncations.put(name, ids.size() > MAX_MATCHES);
      }
    });
    return new SearchResponse(matches, truncations);
  }
}
