package dev.steppe.api.search;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.CreationOrder;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.pool.NodePools;
import dev.steppe.api.variable.Variables;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.PoolCapability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.cluster.FuzzyResponse;
import dev.steppe.wire.cluster.FuzzyResponse.FuzzyMatch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Finds names by any part of them, among the objects that the caller may read. */
@Component
public class FuzzySearch {
  private static final int SHORTEST_TEXT = 2;
  private static final int MAX_MATCHES = 100;

  /** The kinds of match that a driver's settings give, by the setting. */
  private static final Map<String, String> CONFIG_KINDS =
      Map.of("image", "images", "command", "commands", "class", "classes");

  private record Name(String kind, FuzzyMatch match) {
    Name(String kind, String name, String... scope) {
      this(kind, new FuzzyMatch(name, List.of(scope)));
    }
  }

  private interface Source {
    Stream<Name> names(Caller caller, String namespace);
  }

  private final Map<String, Source> sources = new TreeMap<>();

  FuzzySearch(
      Jobs jobs,
      Allocations allocations,
      Nodes nodes,
      NodePools pools,
      Namespaces namespaces,
      Variables variables) {
    sources.put(
        "jobs",
        (caller, namespace) -> jobs.list(namespace, "").flatMap(job -> namesIn(job.job(), caller)));
    sources.put(
        "allocs",
        (caller, namespace) ->
            allocations
                .list(namespace, "", CreationOrder.NEWEST_FIRST)
                .map(StoredAllocation::allocation)
                .filter(it -> caller.can(Capability.READ_JOB, it.job().namespace()))
                .map(
                    it -> new Name("allocs", it.name(), it.job().namespace(), it.id().toString())));
    sources.put(
        "nodes",
        (caller, _) ->
            caller.can(Privilege.NODE_READ)
                ? nodes.list("").stream()
                    .map(it ->
                        new Name("nodes", it.node().profile().name(), it.node().id().toString()))
                : Stream.empty());
    sources.put(
        "node_pools",
        (caller, _) ->
            pools.names().stream()
                .filter(name -> caller.can(PoolCapability.READ, name))
                .map(name -> new Name("node_pools", name, name)));
    sources.put(
        "namespaces",
        (caller, _) ->
            namespaces.list().stream()
                .map(it -> it.value().name())
                .filter(caller::sees)
                .map(name -> new Name("namespaces", name)));
    sources.put(
        "vars",
        (caller, namespace) ->
            variables.list(namespace, "").stream()
                .filter(it -> caller.can(VariableCapability.LIST, it.namespace(), it.path()))
                .map(it -> new Name("vars", it.path(), it.namespace(), it.path())));
  }

  /**
   * The best matches of each kind: those in which the text comes earliest, then the shortest.
   *
   * @param namespace a name, or {@code *}
   * @param context a kind of object, or {@code all}
   */
  public FuzzyResponse find(Caller caller, String namespace, String context, String text) {
    if (!context.equals("all") && !sources.containsKey(context)) {
      throw Refusal.invalid(
          "The context %s has no fuzzy search. Use all, %s; or /v1/search for the start of an ID."
              .formatted(Names.quoted(context), String.join(", ", sources.keySet())));
    }
    if (text.length() < SHORTEST_TEXT) {
      throw Refusal.invalid(
          "fuzzy search query must be at least %d characters, got %d"
              .formatted(SHORTEST_TEXT, text.length()));
    }
    String wanted = text.toLowerCase(Locale.ROOT);
    ToIntFunction<FuzzyMatch> position =
        match -> match.id().toLowerCase(Locale.ROOT).indexOf(wanted);
    Comparator<FuzzyMatch> best =
        Comparator.comparingInt(position)
            .thenComparingInt(match -> match.id().length())
            .thenComparing(FuzzyMatch::id);
    Map<String, List<FuzzyMatch>> matches = new TreeMap<>();
    Map<String, Boolean> truncations = new TreeMap<>();
    for (var source : sources.entrySet()) {
      if (context.equals("all") || context.equals(source.getKey())) {
        Map<String, List<FuzzyMatch>> found =
            source
                .getValue()
                .names(caller, namespace)
                .filter(name -> position.applyAsInt(name.match()) >= 0)
                .collect(
                    Collectors.groupingBy(
                        Name::kind, Collectors.mapping(Name::match, Collectors.toList())));
        found.forEach((kind, all) ->
            matches.put(kind, all.stream().sorted(best).limit(MAX_MATCHES).toList()));
        truncations.put(
            source.getKey(), found.values().stream().anyMatch(all -> all.size() > MAX_MATCHES));
      }
    }
    return new FuzzyResponse(matches, truncations);
  }

  /** Listing jobs gives only their names. A child's parts are its parent's, and are left out. */
  private static Stream<Name> namesIn(Job job, Caller caller) {
    ActiveRequest.checkpoint();
    String namespace = job.namespace();
    List<Name> names = new ArrayList<>();
    if (caller.can(Capability.LIST_JOBS, namespace)) {
      names.add(new Name("jobs", job.name(), namespace, job.id()));
    }
    if (caller.can(Capability.READ_JOB, namespace) && job.parentId().isEmpty()) {
      for (TaskGroup group : job.groups()) {
        names.add(new Name("groups", group.name(), namespace, job.id()));
        group
            .services()
            .forEach(it ->
                names.add(new Name("services", it.name(), namespace, job.id(), group.name())));
        for (Task task : group.tasks()) {
          String[] scope = {namespace, job.id(), group.name(), task.name()};
          names.add(new Name("tasks", task.name(), namespace, job.id(), group.name()));
          task.services().forEach(it -> names.add(new Name("services", it.name(), scope)));
          CONFIG_KINDS.forEach((setting, kind) -> {
            if (task.config().get(setting) instanceof String value) {
              names.add(new Name(kind, SecretMasking.scrub(value), scope));
            }
          });
        }
      }
    }
    return names.stream();
  }
}
