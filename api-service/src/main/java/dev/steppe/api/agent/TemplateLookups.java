package dev.steppe.api.agent;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.service.NomadCatalog;
import dev.steppe.api.variable.Variables;
import dev.steppe.jobspec.job.VariablePaths;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.TemplateLookup;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Answers what templates ask: only for a node's own allocations, and only what each may read. */
@Component
class TemplateLookups {
  private final Allocations allocations;
  private final Variables variables;
  private final NomadCatalog catalog;
  private final Topics topics;

  TemplateLookups(
      Allocations allocations, Variables variables, NomadCatalog catalog, Topics topics) {
    this.allocations = allocations;
    this.variables = variables;
    this.catalog = catalog;
    this.topics = topics;
  }

  TemplateLookup.Answer await(UUID node, TemplateLookup lookup) {
    AssignedAllocation reader = reader(node, lookup);
    String namespace = reader.job().namespace();
    List<String> readable =
        VariablePaths.readableBy(reader.job(), reader.allocation().group(), lookup.task());
    if (lookup.kind() == TemplateLookup.Kind.VARIABLE && !readable.contains(lookup.name())) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN, "This task may read only " + String.join(", ", readable));
    }
    Topic topic =
        switch (lookup.kind()) {
          case VARIABLE -> Variables.topic(namespace, lookup.name());
          case VARIABLES -> Variables.ALL;
          case SERVICE, SERVICES -> NomadCatalog.TOPIC;
        };
    long index = topics.await(topic, lookup.index(), Protocol.LONG_POLL);
    if (lookup.index() > 0) {
      // The allocation may have ended during the wait.
      reader(node, lookup);
    }
    return new TemplateLookup.Answer(
        index, WireJson.client().valueToTree(read(lookup, namespace, readable)));
  }

  private @Nullable Object read(TemplateLookup lookup, String namespace, List<String> readable) {
    return switch (lookup.kind()) {
      case VARIABLE -> variables.find(namespace, lookup.name()).orElse(null);
      case VARIABLES ->
          variables.list(namespace, lookup.name()).stream()
              .filter(variable -> readable.contains(variable.path()))
              .toList();
      case SERVICE -> catalog.instancesOf(namespace, lookup.name(), lookup.choose());
      case SERVICES -> catalog.listing(namespace);
    };
  }

  private AssignedAllocation reader(UUID node, TemplateLookup lookup) {
    return allocations
        .find(lookup.allocation())
        .filter(
            found -> found.allocation().node().equals(node) && found.allocation().holdsResources())
        .map(found -> allocations.assigned(List.of(found)).getFirst())
        .filter(found -> hasTask(found, lookup.task()))
        .orElseThrow(() -> new Refusal(Refusal.Kind.FORBIDDEN, "This node does not run that task"));
  }

  private static boolean hasTask(AssignedAllocation assigned, String name) {
    return assigned.job().group(assigned.allocation().group()).stream()
        .flatMap(group -> group.tasks().stream())
        .anyMatch(task -> task.name().equals(name));
  }
}
