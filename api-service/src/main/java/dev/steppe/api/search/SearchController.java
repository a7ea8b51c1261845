package dev.steppe.api.search;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.evaluation.Evaluations;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.CreationOrder;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.cluster.FuzzyResponse;
import dev.steppe.wire.cluster.SearchRequest;
import dev.steppe.wire.cluster.SearchResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Cluster")
class SearchController {
  private static final int MAX_MATCHES = 20;

  /** Finds the IDs that start with a prefix, among those that the caller may read. */
  private interface Finder {
    Stream<?> find(Caller caller, String namespace, String prefix);
  }

  private interface Lister<T> {
    Stream<T> list(String namespace, String idPrefix, CreationOrder from);
  }

  private final Map<String, Finder> finders = new TreeMap<>();
  private final FuzzySearch fuzzy;

  SearchController(
      Jobs jobs,
      Allocations allocations,
      Evaluations evaluations,
      Deployments deployments,
      Nodes nodes,
      Namespaces namespaces,
      FuzzySearch fuzzy) {
    this.fuzzy = fuzzy;
    finders.put(
        "jobs",
        (caller, namespace, prefix) ->
            jobs.list(namespace, prefix)
                .filter(it -> caller.can(Capability.LIST_JOBS, it.key().namespace()))
                .map(it -> it.key().id()));
    finders.put(
        "allocs", owned(allocations::list, it -> it.allocation().job(), StoredAllocation::id));
    finders.put("evals", owned(evaluations::list, it -> it.value().job(), it -> it.value().id()));
    finders.put(
        "deployment", owned(deployments::list, it -> it.value().job(), it -> it.value().id()));
    finders.put(
        "nodes",
        (caller, _, prefix) ->
            caller.can(Privilege.NODE_READ)
                ? nodes.list(prefix).stream().map(it -> it.node().id())
                : Stream.empty());
    finders.put(
        "namespaces",
        (caller, _, prefix) ->
            namespaces.list().stream()
                .map(it -> it.value().name())
                .filter(name -> name.startsWith(prefix) && caller.sees(name)));
  }

  private static <T> Finder owned(Lister<T> lister, Function<T, JobKey> job, Function<T, UUID> id) {
    return (caller, namespace, prefix) ->
        lister
            .list(namespace, prefix, CreationOrder.NEWEST_FIRST)
            .filter(it -> caller.can(Capability.READ_JOB, job.apply(it).namespace()))
            .limit(MAX_MATCHES + 1)
            .map(it -> id.apply(it).toString())
            .sorted();
  }

  @Operation(summary = "Find the IDs that start with a prefix")
  @Allow(Who.KNOWN_CALLERS)
  @WriteMapping("/v1/search")
  SearchResponse search(@RequestBody SearchRequest request, NamespaceScope scope, Caller caller) {
    String context = RequestFields.required(request.context(), "Context");
    if (!context.equals("all") && !finders.containsKey(context)) {
      throw Refusal.invalid(
          "The context \"%s\" is not supported. Use all, %s."
              .formatted(context, String.join(", ", finders.keySet())));
    }
    String start = RequestFields.text(request.prefix());
    if (start.contains("\0")) {
      throw Refusal.invalid("A prefix cannot hold a NUL character.");
    }
    Map<String, List<String>> matches = new TreeMap<>();
    Map<String, Boolean> truncations = new TreeMap<>();
    finders.forEach((name, finder) -> {
      if (context.equals("all") || context.equals(name)) {
        List<String> ids =
            finder
                .find(caller, scope.listed(), start)
                .limit(MAX_MATCHES + 1)
                .map(Object::toString)
                .toList();
        matches.put(name, ids.stream().limit(MAX_MATCHES).toList());
        truncations.put(name, ids.size() > MAX_MATCHES);
      }
    });
    return new SearchResponse(matches, truncations);
  }

  @Operation(summary = "Find the names that hold a text, whatever its case")
  @Allow(Who.KNOWN_CALLERS)
  @WriteMapping("/v1/search/fuzzy")
  FuzzyResponse searchFuzzy(
      @RequestBody FuzzyResponse.FuzzyRequest request, NamespaceScope scope, Caller caller) {
    return fuzzy.find(
        caller,
        scope.listed(),
        RequestFields.required(request.context(), "Context"),
        RequestFields.text(request.text()));
  }
}
