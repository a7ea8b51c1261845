package dev.steppe.api.storage;

import static dev.steppe.api.storage.VolumeSpecs.refuseIf;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.volume.StoredClaim;
import dev.steppe.api.volume.StoredClaim.Stage;
import dev.steppe.api.volume.VolumeClaims;
import dev.steppe.api.volume.VolumeStore;
import dev.steppe.api.volume.VolumeTopics;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.VolumeAccess;
import dev.steppe.jobspec.job.AccessMode;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall.Verb;
import dev.steppe.wire.protocol.VolumeCalls.Problem;
import dev.steppe.wire.protocol.VolumeCalls.Result;
import dev.steppe.wire.protocol.VolumeCalls.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Registers, creates, detaches and removes CSI volumes. No plugin is called within a commit. */
@Component
record CsiVolumes(
    Commits commits,
    VolumeStore store,
    VolumeClaims claims,
    VolumeSecrets secrets,
    CsiPlugins plugins,
    Nodes nodes,
    Namespaces namespaces,
    Topics topics,
    AuditTrail audit) {
  private static final Duration DETACH_WAIT = Duration.ofSeconds(45);

  Stored<CsiVolume> get(String namespace, String id) {
    return store.csi(namespace, id).orElseThrow(() -> Refusal.notFound("volume"));
  }

  /** Makes a volume known, or changes one that is. One that is known is never created again. */
  Stored<CsiVolume> put(CsiVolume wanted, Secrets given, boolean creating) {
    namespaces.require(wanted.namespace());
    if (wanted.hasSecrets()) {
      secrets.sealed().requireKey();
    }
    PluginHosts plugin = plugins.of(wanted.plugin());
    refuseIf(
        PluginHosts.healthy(plugin.all()) == 0,
        "No healthy task runs the CSI plugin \"%s\". Run its job first; `steppe plugin status` lists the plugins."
            .formatted(wanted.plugin()));
    Optional<CsiVolume> before = store.csi(wanted.namespace(), wanted.id()).map(Stored::value);
    CsiVolume volume;
    if (before.isEmpty() && creating) {
      volume = create(plugin, wanted, given);
    } else {
      volume =
          before
              .map(known -> changed(known, wanted, creating))
              .orElseGet(() ->
                  wanted.externalId().isEmpty()
                      ? Copy.with(wanted, CsiVolume::externalId, wanted.id())
                      : wanted);
      if (before.equals(Optional.of(volume)) && secrets.of(volume).equals(given)) {
        return get(volume.namespace(), volume.id());
      }
      if (plugin.can(controller -> !controller.capabilities().isEmpty())) {
        CsiPlugins.orRefuse(
            plugins.call(plugin, new ControllerCall(Verb.VALIDATE, volume, given, "", null), null));
      }
    }
    CsiVolume complete = Copy.with(volume, CsiVolume::attaches, plugin.attaches(volume));
    return commits.callEvenOnHold(commit -> {
      namespaces.require(complete.namespace());
      if (!store.csi(complete.namespace(), complete.id()).map(Stored::value).equals(before)) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            "Volume \"%s\" changed meanwhile. Try again.".formatted(complete.id()));
      }
      // A provider answers a name that it knows with that volume, and so with another's data.
      refuseIf(
          before.isEmpty() && creating && twins(complete).findAny().isPresent(),
          "The provider already has a volume of the name \"%s\", under another ID or in another namespace. Choose another name."
              .formatted(complete.name()));
      requireSafe(complete);
      store.save(commit, complete);
      secrets.save(commit, complete, given);
      record(
          commit, before.isPresent() ? "update" : creating ? "create" : "register", complete, "");
      return get(complete.namespace(), complete.id());
    });
  }

  /**
   * Forgets a volume, and leaves its data. {@code force} gives up on detaching it from past
   * allocations.
   */
  long deregister(String namespace, String id, boolean force) {
    return commits.run(commit -> {
      CsiVolume volume = get(namespace, id).value();
      List<StoredClaim> left = claims.on(namespace, id);
      requireUnused(volume, left.stream().filter(claim -> claim.held() || !force).toList());
      left.forEach(claim -> claims.remove(commit, claim));
      forget(commit, volume, "deregister");
    });
  }

  /**
   * Has the provider destroy a volume. It takes no claim meanwhile, nor if the outcome is unknown.
   */
  long delete(String namespace, String id, Map<String, String> moreSecrets) {
    CsiVolume known = get(namespace, id).value();
    PluginHosts plugin = plugins.of(known.plugin());
    requireCreator(plugin);
    Map<String, String> values = new HashMap<>(secrets.of(known).values());
    values.putAll(moreSecrets);
    CsiVolume doomed =
        commits.call(commit -> {
          CsiVolume volume = Copy.with(get(namespace, id).value(), CsiVolume::deleting, true);
          requireUnused(volume, claims.on(namespace, id));
          refuseIf(
              twins(volume).findAny().isPresent(),
              "Volume \"%s\" is registered under another ID or in another namespace too. Deregister it instead."
                  .formatted(id));
          store.save(commit, volume);
          return volume;
        });
    Result result =
        plugins.call(
            plugin,
            new ControllerCall(Verb.DELETE, doomed, new Secrets(values, List.of()), "", null),
            null);
    Problem problem = result.problem();
    long index =
        commits.run(commit ->
            store
                .csi(namespace, id)
                .map(Stored::value)
                .filter(volume -> volume.externalId().equals(doomed.externalId()))
                .ifPresent(volume -> {
                  if (problem == null) {
                    forget(commit, volume, "delete");
                  } else if (!problem.passing()) {
                    store.save(commit, Copy.with(volume, CsiVolume::deleting, false));
                  }
                }));
    CsiPlugins.orRefuse(result);
    return index;
  }

  /** Has a volume detached from a node without waiting for the node to unmount it. */
  long detach(String namespace, String id, UUID node) {
    long index =
        commits.run(commit -> {
          CsiVolume volume = get(namespace, id).value();
          List<StoredClaim> there = claimsOn(volume, node);
          requireUnused(volume, there.stream().filter(StoredClaim::held).toList());
          (there.isEmpty() ? List.of(strayOn(volume, node)) : there)
              .forEach(claim -> claims.save(commit, claim.at(Stage.UNMOUNTED, claim.busyUntil())));
          record(commit, "detach", volume, "From node " + node);
        });
    long deadline = System.nanoTime() + DETACH_WAIT.toNanos();
    while (true) {
      List<StoredClaim> left =
          claimsOn(get(namespace, id).value(), node).stream()
              .filter(claim -> !claim.held())
              .toList();
      if (left.isEmpty()) {
        return index;
      }
      if (deadline - System.nanoTime() <= 0) {
        throw new Refusal(
            Refusal.Kind.UNAVAILABLE,
            ("The volume is not detached yet, and the servers keep trying. "
                    + left.getFirst().problem())
                .strip());
      }
      index =
          topics.await(VolumeTopics.VOLUMES, index, Duration.ofNanos(deadline - System.nanoTime()));
    }
  }

  private CsiVolume create(PluginHosts plugin, CsiVolume wanted, Secrets given) {
    requireCreator(plugin);
    refuseIf(
        !wanted.externalId().isEmpty(),
        "external_id is only for `volume register`: the plugin names a new volume.");
    Result made =
        CsiPlugins.orRefuse(
            plugins.call(plugin, new ControllerCall(Verb.CREATE, wanted, given, "", null), null));
    refuseIf(made.id().isEmpty(), "The plugin gave the new volume no ID.");
    Map<String, String> context = new HashMap<>(wanted.context());
    context.putAll(made.context());
    return new CsiVolume(
        wanted.namespace(),
        wanted.id(),
        wanted.name(),
        wanted.plugin(),
        made.id(),
        wanted.capabilities(),
        wanted.fsType(),
        context,
        wanted.order(),
        made.capacityBytes(),
        made.topologies(),
        false,
        wanted.hasSecrets(),
        false);
  }

  private static CsiVolume changed(CsiVolume known, CsiVolume wanted, boolean creating) {
    if (known.deleting()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "Volume \"%s\" is being deleted. Finish that with `volume delete`, or deregister it."
              .formatted(known.id()));
    }
    refuseIf(
        !known.plugin().equals(wanted.plugin())
            || !(wanted.externalId().isEmpty() || wanted.externalId().equals(known.externalId())),
        "The plugin_id and external_id of volume \"%s\" cannot change. Deregister it first."
            .formatted(known.id()));
    refuseIf(
        known.order().minBytes() != wanted.order().minBytes()
            || known.order().maxBytes() != wanted.order().maxBytes(),
        "Changing the capacity of volume \"%s\" is not supported.".formatted(known.id()));
    refuseIf(
        !known.order().equals(wanted.order()),
        "The parameters, topology and source of volume \"%s\" cannot change."
            .formatted(known.id()));
    // What the plugin said of a volume that it created is not in the file.
    Map<String, String> context =
        new HashMap<>(creating || wanted.context().isEmpty() ? known.context() : Map.of());
    context.putAll(wanted.context());
    return new CsiVolume(
        known.namespace(),
        known.id(),
        wanted.name(),
        known.plugin(),
        known.externalId(),
        wanted.capabilities(),
        wanted.fsType(),
        context,
        known.order(),
        known.capacityBytes(),
        known.topologies(),
        known.attaches(),
        wanted.hasSecrets(),
        false);
  }

  private void requireSafe(CsiVolume volume) {
    for (StoredClaim claim : claims.on(volume.namespace(), volume.id())) {
      refuseIf(
          claim.held()
              && !volume.capabilities().contains(new VolumeAccess(claim.claim().mode(), false)),
          "Allocation %.8s uses the volume as %s, so it must keep that capability."
              .formatted(claim.allocation(), claim.claim().mode().wireName()));
    }
    // Claims under two IDs do not know of each other.
    refuseIf(
        twins(volume).anyMatch(twin -> !isFreelyShared(twin) || !isFreelyShared(volume)),
        "The provider's volume \"%s\" is already registered, under another ID or in another namespace. Only one that any number may write, and that no controller attaches, can be registered twice."
            .formatted(volume.externalId()));
  }

  private static boolean isFreelyShared(CsiVolume volume) {
    return !volume.attaches()
        && volume.capabilities().stream()
            .map(VolumeAccess::mode)
            .allMatch(mode ->
                mode == AccessMode.MULTI_NODE_MULTI_WRITER
                    || mode == AccessMode.MULTI_NODE_READER_ONLY);
  }

  private Stream<CsiVolume> twins(CsiVolume volume) {
    return store.csi(NamespaceScope.ALL).stream()
        .map(Stored::value)
        .filter(other ->
            other.plugin().equals(volume.plugin())
                && other.externalId().equals(volume.externalId())
                && !(other.namespace().equals(volume.namespace())
                    && other.id().equals(volume.id())));
  }

  private List<StoredClaim> claimsOn(CsiVolume volume, UUID node) {
    return claims.on(volume.namespace(), volume.id()).stream()
        .filter(claim -> claim.node().equals(node))
        .toList();
  }

  /** Stands for an attachment that Steppe did not make, or has forgotten in a restore. */
  private StoredClaim strayOn(CsiVolume volume, UUID node) {
    String providerNode =
        nodes
            .get(node)
            .node()
            .profile()
            .mounter(volume.plugin())
            .orElseThrow(() ->
                Refusal.invalid(
                    "Volume \"%s\" has no claim on that node, and its plugin does not run there."
                        .formatted(volume.id())))
            .id();
    var claim =
        new VolumeClaim(
            "",
            VolumeClaim.Kind.CSI,
            volume.namespace(),
            volume.id(),
            volume.id(),
            volume.plugin(),
            "",
            AccessMode.MULTI_NODE_MULTI_WRITER,
            false,
            false);
    return new StoredClaim(
        UUID.randomUUID(), node, claim, false, Stage.UNMOUNTED, providerNode, Instant.EPOCH, "");
  }

  private static void requireCreator(PluginHosts plugin) {
    refuseIf(
        PluginHosts.healthy(plugin.controllers()) == 0
            || !plugin.can(PluginInstance.ControllerService::creates),
        "CSI plugin \"%s\" has no healthy controller that creates and deletes volumes."
            .formatted(plugin.id()));
  }

  private static void requireUnused(CsiVolume volume, List<StoredClaim> users) {
    if (!users.isEmpty()) {
      StoredClaim first = users.getFirst();
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          first.held()
              ? "Volume \"%s\" is in use by allocation %.8s. Stop that first."
                  .formatted(volume.id(), first.allocation())
              : "Volume \"%s\" is still being detached from node %.8s. %s"
                  .formatted(volume.id(), first.node(), first.problem())
                  .strip());
    }
  }

  private void forget(Commit commit, CsiVolume volume, String verb) {
    store.remove(commit, volume);
    secrets.save(commit, volume, Secrets.NONE);
    record(commit, verb, volume, "");
  }

  private void record(Commit commit, String verb, CsiVolume volume, String detail) {
    audit.record(
        commit,
        new AuditEvent(AuditEvent.Kind.VOLUME, verb, volume.namespace(), volume.id(), detail));
  }
}
