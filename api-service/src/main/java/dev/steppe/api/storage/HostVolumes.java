package dev.steppe.api.storage;

import static dev.steppe.api.storage.VolumeSpecs.refuseIf;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.namespace.PoolRules;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.volume.VolumeClaims;
import dev.steppe.api.volume.VolumeStore;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.placement.HostVolumePlacer;
import dev.steppe.core.volume.DynamicVolume;
import dev.steppe.core.volume.StickySlot;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.wire.protocol.VolumeCalls;
import dev.steppe.wire.protocol.VolumeCalls.Result;
import dev.steppe.wire.volume.HostVolumeSpec;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Creates, registers and deletes dynamic host volumes. Each is on record before its node is asked.
 */
@Component
record HostVolumes(
    Commits commits,
    VolumeStore store,
    VolumeClaims claims,
    CsiPlugins calls,
    Nodes nodes,
    Namespaces namespaces,
    AuditTrail audit) {
  private static final Duration TIMEOUT = Duration.ofSeconds(100);

  Stored<DynamicVolume> get(String namespace, String id) {
    return store
        .dynamic(namespace, id)
        .orElseThrow(() ->
            new Refusal(
                Refusal.Kind.NOT_FOUND, "volume not found: a host volume goes by its whole ID"));
  }

  /** Makes a new volume, or changes the one that the specification's ID names. */
  Stored<DynamicVolume> put(HostVolumeSpec spec, String namespace, boolean creating) {
    String id = RequestFields.text(spec.id());
    NameRules.checkText("id", id);
    DynamicVolume wanted =
        id.isEmpty()
            ? commits.callEvenOnHold(commit -> reserve(commit, spec, namespace, creating))
            : changed(get(namespace, id).value(), spec, creating);
    Result result = calls.ask(wanted.node(), VolumeCalls.PROVIDE, wanted, TIMEOUT);
    if (result.problem() != null && id.isEmpty()) {
      commits.runEvenOnHold(commit -> store.remove(commit, wanted));
    }
    DynamicVolume ready =
        Copy.with(
            Copy.with(wanted, DynamicVolume::path, CsiPlugins.orRefuse(result).id()),
            DynamicVolume::ready,
            true);
    return commits.callEvenOnHold(commit -> {
      DynamicVolume known = get(namespace, ready.id().toString()).value();
      requireNotDoomed(known);
      if (!known.equals(ready)) {
        store.save(commit, ready);
        record(commit, !id.isEmpty() ? "update" : creating ? "create" : "register", ready);
      }
      return get(namespace, ready.id().toString());
    });
  }

  /**
   * Removes the folder too, if it was created. {@code force} forgets it even if its node cannot.
   */
  long delete(String namespace, String id, boolean force) {
    DynamicVolume doomed =
        commits.call(commit -> {
          DynamicVolume volume = Copy.with(get(namespace, id).value(), DynamicVolume::ready, false);
          claims.on(namespace, id).stream()
              .findFirst()
              .ifPresent(claim -> {
                throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "Volume \"%s\" is in use by allocation %.8s. Stop that first."
                        .formatted(volume.name(), claim.allocation()));
              });
          refuseIf(
              !force && !isReachable(volume),
              "The node of volume \"%s\" is down. With -force the volume is forgotten, and its folder stays."
                  .formatted(volume.name()));
          refuseIf(
              !volume.plugin().isEmpty() && holdsAnother(volume),
              "The folder of volume \"%s\" holds another volume, which was registered. Delete that first."
                  .formatted(volume.name()));
          store.save(commit, volume);
          return volume;
        });
    if (!doomed.plugin().isEmpty() && isReachable(doomed)) {
      Result result = calls.ask(doomed.node(), VolumeCalls.REMOVE, doomed, TIMEOUT);
      if (!force) {
        CsiPlugins.orRefuse(result);
      }
    }
    return commits.run(commit -> {
      store.remove(commit, doomed);
      record(commit, "delete", doomed);
    });
  }

  long untie(String namespace, String id) {
    return commits.run(commit -> {
      VolumeStore.Tie tie =
          store.ties(namespace).stream()
              .filter(each -> each.id().toString().equals(id))
              .findFirst()
              .orElseThrow(() -> Refusal.notFound("claim"));
      store.untie(commit, tie);
      StickySlot slot = tie.slot();
      audit.record(
          commit,
          new AuditEvent(
              AuditEvent.Kind.VOLUME,
              "delete-claim",
              namespace,
              slot.source(),
              "Of " + Allocation.name(slot.job(), slot.group(), slot.slot())));
    });
  }

  private DynamicVolume reserve(
      Commit commit, HostVolumeSpec spec, String namespace, boolean creating) {
    namespaces.require(namespace);
    // Checked before a node is looked for, so that a fault of its own is named first.
    DynamicVolume unplaced =
        VolumeSpecs.dynamic(spec, namespace, UUID.randomUUID(), new UUID(0, 0), creating);
    String nodeId = RequestFields.text(spec.nodeId());
    String pool = RequestFields.text(spec.nodePool());
    refuseIf(!creating && nodeId.isEmpty(), "A host volume to register needs a node_id.");
    List<DynamicVolume> existing =
        store.dynamic(NamespaceScope.ALL).stream().map(Stored::value).toList();
    Set<UUID> taken =
        existing.stream()
            .filter(each -> each.name().equals(unplaced.name()))
            .map(DynamicVolume::node)
            .collect(Collectors.toSet());
    PoolRules rules = namespaces.find(namespace).orElseThrow().value().pools();
    String wanted = !pool.isEmpty() ? pool : nodeId.isEmpty() ? rules.defaultPool() : PoolRules.ALL;
    List<Node> candidates =
        nodes.list("").stream()
            .map(StoredNode::node)
            .filter(node ->
                nodeId.isEmpty()
                    ? node.acceptsWork()
                    : node.id().toString().equals(nodeId) && node.status() == Node.Status.READY)
            .filter(node -> wanted.equals(PoolRules.ALL) || node.profile().pool().equals(wanted))
            .filter(node -> rules.reaches(node.profile().pool()))
            .filter(
                node -> NodeFeatures.has(node.profile(), NodeFeatures.Ability.DYNAMIC_HOST_VOLUMES))
            .toList();
    refuseIf(
        candidates.isEmpty(),
        "No ready node with an agent that has dynamic host volumes matches the node_id and node_pool, in a pool that the namespace allows.");
    List<Node> free =
        candidates.stream()
            .filter(node ->
                !taken.contains(node.id())
                    && !node.profile().hostVolumes().containsKey(unplaced.name()))
            .toList();
    refuseIf(
        free.isEmpty(),
        "Every node that matches already has a volume \"%s\". To change one, give its id."
            .formatted(unplaced.name()));
    Node node =
        HostVolumePlacer.choose(free, unplaced.constraints(), existing)
            .orElseThrow(() ->
                Refusal.invalid(
                    "No node without a volume \"%s\" meets the constraints."
                        .formatted(unplaced.name())));
    DynamicVolume volume = Copy.with(unplaced, DynamicVolume::node, node.id());
    store.save(commit, volume);
    return volume;
  }

  private DynamicVolume changed(DynamicVolume known, HostVolumeSpec spec, boolean creating) {
    requireNotDoomed(known);
    DynamicVolume wanted =
        VolumeSpecs.dynamic(spec, known.namespace(), known.id(), known.node(), creating);
    String nodeId = RequestFields.text(spec.nodeId());
    String pool = RequestFields.text(spec.nodePool());
    Node node = nodes.get(known.node()).node();
    refuseIf(
        !wanted.name().equals(known.name())
            || !wanted.plugin().equals(known.plugin())
            || !(creating || wanted.path().equals(known.path())),
        "A host volume's name, plugin_id and host_path cannot change.");
    refuseIf(
        !(nodeId.isEmpty() || nodeId.equals(known.node().toString()))
            || !List.of("", "all", node.profile().pool()).contains(pool)
            || HostVolumePlacer.choose(List.of(node), wanted.constraints(), List.of()).isEmpty(),
        "A host volume cannot move, and its node does not match the node_id, node_pool and constraints.");
    return wanted;
  }

  /** One that is being made has no path yet. */
  private static void requireNotDoomed(DynamicVolume volume) {
    if (!volume.ready() && !volume.plugin().isEmpty() && !volume.path().isEmpty()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "Volume \"%s\" is being deleted. Finish that with `volume delete`."
              .formatted(volume.name()));
    }
  }

  private boolean holdsAnother(DynamicVolume volume) {
    return !volume.path().isEmpty()
        && store.dynamic(NamespaceScope.ALL).stream()
            .map(Stored::value)
            .anyMatch(other ->
                other.node().equals(volume.node())
                    && !other.id().equals(volume.id())
                    && (other.path() + "/").startsWith(volume.path() + "/"));
  }

  private boolean isReachable(DynamicVolume volume) {
    return nodes
        .find(volume.node())
        .filter(stored -> stored.node().status() == Node.Status.READY)
        .isPresent();
  }

  private void record(Commit commit, String verb, DynamicVolume volume) {
    audit.record(
        commit,
        new AuditEvent(
            AuditEvent.Kind.VOLUME,
            verb,
            volume.namespace(),
            volume.id().toString(),
            "\"%s\" on node %s".formatted(volume.name(), volume.node())));
  }
}
