package dev.steppe.api.task;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.ClusterIdentity;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.core.service.Services;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.node.NodeMetaView;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Reads and edits a node's meta. Its agent keeps it, and registers with it as with its settings.
 */
@Component
public class NodeMeta {
  private static final String ROUTE = "/v1/client/metadata";
  private static final Pattern KEY =
      Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_-]*+(?:\\.[\\p{L}_][\\p{L}\\p{N}_-]*+)*+");
  private static final int MOST_CHARACTERS = 16_384;

  private final Nodes nodes;
  private final Allocations allocations;
  private final ClusterIdentity cluster;
  private final NodeProxy proxy;
  private final AuditTrail audit;

  NodeMeta(
      Nodes nodes,
      Allocations allocations,
      ClusterIdentity cluster,
      NodeProxy proxy,
      AuditTrail audit) {
    this.nodes = nodes;
    this.allocations = allocations;
    this.cluster = cluster;
    this.proxy = proxy;
    this.audit = audit;
  }

  NodeMetaView read(UUID node) throws InterruptedException {
    requireAbility(node);
    return proxy.get(node, ROUTE, NodeMetaView.class);
  }

  NodeMetaView apply(UUID node, Map<String, @Nullable String> edits, Caller caller)
      throws InterruptedException {
    check(node, edits, caller);
    NodeProfile before = nodes.get(node).node().profile();
    NodeMetaView after =
        proxy.call(
            node,
            ROUTE,
            new NodeMetaView.NodeMetaRequest(node, edits),
            NodeMetaView.class,
            NodeProxy.ANSWER_TIMEOUT);
    List<AuditEvent.Edit> changes =
        AuditEvent.Edit.between(before.meta(), after.meta()).stream()
            .filter(edit -> edits.containsKey(edit.path()))
            .map(edit ->
                SecretMasking.suggestsSecret(edit.path())
                    ? new AuditEvent.Edit(edit.path(), SecretMasking.MASK, SecretMasking.CHANGED)
                    : edit)
            .toList();
    if (!changes.isEmpty()) {
      LoggerFactory.getLogger(NodeMeta.class)
          .info("Node {} has new meta: {}", before.name(), edits.keySet());
      audit.recordNow(
          new AuditEvent(
              AuditEvent.Kind.NODE, "set-meta", "", node.toString(), before.name(), changes));
    }
    return after;
  }

  /** Refuses edits that are malformed, or that would take a running service out of discovery. */
  public void check(UUID id, Map<String, @Nullable String> edits, Caller caller) {
    if (edits.isEmpty()) {
      throw Refusal.invalid("Meta needs a key to set, or with null one to unset.");
    }
    edits.forEach((key, value) -> {
      if (!KEY.matcher(key).matches()) {
        throw Refusal.invalid(
            "The key %s is invalid: write identifiers with dots between, such as rack or zone.name."
                .formatted(Names.quoted(key)));
      }
      if (value != null && value.contains("\0")) {
        throw Refusal.invalid(
            "The value of %s holds a NUL character.".formatted(Names.quoted(key)));
      }
    });
    requireAbility(id);
    Node node = nodes.get(id).node();
    Node edited = node.withProfile(node.profile().withMeta(edits));
    if (edited.profile().meta().entrySet().stream()
            .mapToInt(each -> each.getKey().length() + each.getValue().length())
            .sum()
        > MOST_CHARACTERS) {
      throw Refusal.invalid(
          "A node's meta may have at most %d characters in all.".formatted(MOST_CHARACTERS));
    }
    for (AssignedAllocation each :
        allocations.assigned(allocations.holdingResourcesOn(List.of(id)))) {
      JobKey job = each.allocation().job();
      if (each.allocation().live() && !reachedAs(each, node).equals(reachedAs(each, edited))) {
        String whose =
            caller.can(Capability.READ_JOB, job.namespace())
                ? "job " + Names.quoted(job.id())
                : "a job";
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            "This would change the name, address or checks of a service of %s while it runs on the node. Drain the node first."
                .formatted(whose));
      }
    }
  }

  /** Its services, without what can change while they stay healthy. */
  private List<ServiceInstance> reachedAs(AssignedAllocation assigned, Node node) {
    return Services.of(cluster.id(), assigned.job(), assigned.allocation(), node).stream()
        .map(service ->
            Copy.with(service.withTags(List.of()), ServiceInstance::meta, Map.<String, String>of()))
        .toList();
  }

  private void requireAbility(UUID node) {
    proxy.require(node, NodeFeatures.Ability.DYNAMIC_META, "takes meta only from its settings");
  }
}
