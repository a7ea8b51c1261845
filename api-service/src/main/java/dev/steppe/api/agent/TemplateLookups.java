package dev.steppe.api.agent;

import dev.steppe.api.acl.WorkloadRights;
import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.identity.WorkloadIdentities;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.service.NomadCatalog;
import dev.steppe.api.variable.Variables;
import dev.steppe.core.acl.Permissions;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.core.acl.WorkloadScope;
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
  private final WorkloadRights rights;
  private final WorkloadIdentities identities;

  TemplateLookups(
      Allocations allocations,
      Variables variables,
      NomadCatalog catalog,
      Topics topics,
      WorkloadRights rights,
      WorkloadIdentities identities) {
    this.rights = rights;
    this.identities = identities;
    this.allocations = allocations;
    this.variables = variables;
    this.catalog = catalog;
    this.topics = topics;
  }

  TemplateLookup.Answer await(UUID node, TemplateLookup lookup) {
    AssignedAllocation reader = reader(node, lookup);
    if (lookup.kind() == TemplateLookup.Kind.IDENTITY) {
      return new TemplateLookup.Answer(
          0, Protocol.tree(identities.sign(reader, lookup.task(), lookup.name())));
    }
    WorkloadScope task = WorkloadScope.of(reader.job(), reader.allocation().group(), lookup.task());
    Topic topic =
        switch (lookup.kind()) {
          case VARIABLE -> Variables.topic(task.namespace(), lookup.name());
          case VARIABLES -> Variables.ALL;
          default -> NomadCatalog.TOPIC;
        };
    Permissions permissions = permitted(task, lookup);
    long index = topics.park(topic, lookup.index(), Protocol.scattered(Protocol.LONG_POLL));
    if (lookup.index() > 0) {
      // The allocation may have ended during the wait, or a policy changed.
      reader(node, lookup);
      permissions = permitted(task, lookup);
    }
    return new TemplateLookup.Answer(
        index, WireJson.client().valueToTree(read(lookup, task.namespace(), permissions)));
  }

  private Permissions permitted(WorkloadScope task, TemplateLookup lookup) {
    Permissions permissions = rights.of(task);
    if (lookup.kind() == TemplateLookup.Kind.VARIABLE
        && !permissions.allows(VariableCapability.READ, task.namespace(), lookup.name())) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "This task may read only %s, and what policies that are bound to it allow"
              .formatted(String.join(", ", task.ownVariables())));
    }
    return permissions;
  }

  private @Nullable Object read(TemplateLookup lookup, String namespace, Permissions permissions) {
    return switch (lookup.kind()) {
      case VARIABLE -> variables.find(namespace, lookup.name()).orElse(null);
      case VARIABLES ->
          variables.list(namespace, lookup.name()).stream()
              .filter(variable ->
                  permissions.allows(VariableCapability.LIST, namespace, variable.path()))
              .toList();
      case SERVICE -> catalog.instancesOf(namespace, lookup.name(), lookup.choose());
      case SERVICES -> catalog.listing(namespace);
      case IDENTITY -> throw new IllegalArgumentException("An identity is signed, not read");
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
