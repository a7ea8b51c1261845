package dev.steppe.api.storage;

import dev.steppe.api.allocation.AllocationViews;
import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.storage.PluginHosts.Host;
import dev.steppe.api.volume.StoredClaim;
import dev.steppe.api.volume.VolumeClaims;
import dev.steppe.api.volume.VolumeStore;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.DynamicVolume;
import dev.steppe.core.volume.StickySlot;
import dev.steppe.core.volume.VolumeAccess;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.volume.CsiVolumeSpec;
import dev.steppe.wire.volume.CsiVolumeView;
import dev.steppe.wire.volume.HostVolumeSpec;
import dev.steppe.wire.volume.HostVolumeView;
import dev.steppe.wire.volume.PluginView;
import dev.steppe.wire.volume.StickyClaimView;
import dev.steppe.wire.volume.TopologyView;
import dev.steppe.wire.volume.VolumeCapabilityView;
import dev.steppe.wire.volume.VolumeStub;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Volumes and plugins as the API shows them. */
@Component
record VolumeViews(VolumeClaims claims, CsiPlugins plugins, Nodes nodes, Allocations allocations) {

  CsiVolumeView csi(Stored<CsiVolume> stored) {
    CsiVolume volume = stored.value();
    CsiVolume.Order order = volume.order();
    PluginHosts plugin = plugins.of(volume.plugin());
    List<StoredClaim> all = claims.on(volume.namespace(), volume.id());
    String mode = modeOf(all);
    return new CsiVolumeView(
        volume.id(),
        volume.name(),
        volume.namespace(),
        volume.plugin(),
        volume.externalId(),
        plugin.says(PluginInstance::provider),
        plugin.says(PluginInstance::version),
        volume.capacityBytes(),
        order.minBytes(),
        order.maxBytes(),
        capabilities(volume.capabilities()),
        new CsiVolumeSpec.TopologyRequest(
            topologies(order.required()), topologies(order.preferred())),
        topologies(volume.topologies()),
        new CsiVolumeSpec.CsiMountOptions(volume.fsType(), List.of()),
        order.parameters(),
        volume.context(),
        order.snapshotId(),
        order.cloneId(),
        mode,
        mode.isEmpty() ? "" : "file-system",
        isSchedulable(volume, plugin),
        plugin.attaches(volume),
        PluginHosts.healthy(plugin.controllers()),
        plugin.controllers().size(),
        PluginHosts.healthy(plugin.mounters()),
        plugin.mounters().size(),
        all.stream().map(VolumeViews::claim).toList(),
        holders(all),
        stored.createIndex(),
        stored.modifyIndex(),
        WireJson.unixNanos(stored.createdAt()),
        WireJson.unixNanos(stored.modifiedAt()));
  }

  /** With a {@code node}, only the volumes that are claimed on one whose ID starts so. */
  List<VolumeStub> csiStubs(List<Stored<CsiVolume>> volumes, String namespace, String node) {
    Map<String, PluginHosts> known = plugins.all();
    Map<List<String>, List<StoredClaim>> byVolume = claims.byVolume(namespace);
    List<VolumeStub> stubs = new ArrayList<>();
    for (Stored<CsiVolume> stored : volumes) {
      CsiVolume volume = stored.value();
      List<StoredClaim> all =
          byVolume.getOrDefault(List.of(volume.namespace(), volume.id()), List.of());
      if (node.isEmpty()
          || all.stream().anyMatch(claim -> claim.node().toString().startsWith(node))) {
        String mode = modeOf(all);
        long writers = all.stream().filter(claim -> claim.held() && claim.claim().writes()).count();
        boolean schedulable =
            isSchedulable(
                volume,
                known.getOrDefault(volume.plugin(), new PluginHosts(volume.plugin(), List.of())));
        stubs.add(
            new VolumeStub(
                volume.id(),
                volume.name(),
                volume.namespace(),
                volume.plugin(),
                volume.externalId(),
                mode,
                mode.isEmpty() ? "" : "file-system",
                schedulable,
                all.stream().filter(StoredClaim::held).count() - writers,
                writers,
                "",
                "",
                "",
                volume.capacityBytes(),
                stored.createIndex(),
                stored.modifyIndex()));
      }
    }
    return stubs;
  }

  HostVolumeView host(Stored<DynamicVolume> stored) {
    DynamicVolume volume = stored.value();
    Node node = nodes.find(volume.node()).map(StoredNode::node).orElse(null);
    return new HostVolumeView(
        volume.id().toString(),
        volume.name(),
        volume.namespace(),
        volume.plugin(),
        volume.node().toString(),
        node == null ? "" : node.profile().pool(),
        volume.constraints().stream()
            .map(each ->
                new HostVolumeSpec.VolumeConstraint(
                    each.attribute(), each.operator(), each.value()))
            .toList(),
        capabilities(volume.capabilities()),
        volume.capacityBytes(),
        volume.parameters(),
        volume.path(),
        stateOf(volume, node),
        holders(claims.on(volume.namespace(), volume.id().toString())),
        stored.createIndex(),
        stored.modifyIndex(),
        WireJson.unixNanos(stored.createdAt()),
        WireJson.unixNanos(stored.modifiedAt()));
  }

  List<VolumeStub> hostStubs(List<Stored<DynamicVolume>> volumes) {
    Map<UUID, Node> hosts = nodes.load(volumes.stream().map(each -> each.value().node()).toList());
    return volumes.stream()
        .map(stored -> {
          DynamicVolume volume = stored.value();
          Node node = hosts.get(volume.node());
          String state = stateOf(volume, node);
          return new VolumeStub(
              volume.id().toString(),
              volume.name(),
              volume.namespace(),
              volume.plugin(),
              "",
              "",
              "",
              state.equals("ready"),
              0,
              0,
              volume.node().toString(),
              node == null ? "" : node.profile().pool(),
              state,
              volume.capacityBytes(),
              stored.createIndex(),
              stored.modifyIndex());
        })
        .toList();
  }

  static StickyClaimView tie(VolumeStore.Tie tie) {
    StickySlot slot = tie.slot();
    return new StickyClaimView(
        tie.id().toString(),
        slot.job().namespace(),
        slot.job().id(),
        slot.group(),
        slot.slot(),
        tie.allocation().toString(),
        tie.volume(),
        slot.source(),
        tie.node().toString(),
        tie.createIndex());
  }

  /** {@code shown} picks the tasks that are listed. All are counted. */
  static PluginView plugin(PluginHosts plugin, Predicate<Host> shown, Caller caller) {
    List<AssignedAllocation> running =
        plugin.all().stream().filter(shown).map(Host::allocation).distinct().toList();
    return new PluginView(
        plugin.id(),
        plugin.says(PluginInstance::provider),
        plugin.says(PluginInstance::version),
        !plugin.controllers().isEmpty(),
        PluginHosts.healthy(plugin.controllers()),
        plugin.controllers().size(),
        PluginHosts.healthy(plugin.mounters()),
        plugin.mounters().size(),
        byNode(plugin.controllers(), shown),
        byNode(plugin.mounters(), shown),
        AllocationViews.withoutJobs(
            caller.visible(
                running, Capability.READ_JOB, each -> each.allocation().job().namespace())));
  }

  private static Map<String, PluginView.PluginTaskView> byNode(
      List<Host> hosts, Predicate<Host> shown) {
    return hosts.stream()
        .filter(shown)
        .collect(
            Collectors.toMap(
                each -> each.node().id().toString(),
                VolumeViews::task,
                (one, other) -> one.healthy() ? one : other,
                TreeMap::new));
  }

  private static PluginView.PluginTaskView task(Host host) {
    PluginInstance instance = host.instance();
    PluginInstance.ControllerService controller = instance.controller();
    PluginInstance.NodeService node = instance.node();
    return new PluginView.PluginTaskView(
        instance.plugin(),
        instance.allocation().toString(),
        host.healthy(),
        host.healthy() ? "healthy" : instance.healthy() ? "Its node is down" : instance.problem(),
        controller == null
            ? null
            : new PluginView.PluginControllerInfo(
                controller.creates(),
                controller.attaches(),
                controller.capabilities().contains("PUBLISH_READONLY"),
                controller.capabilities().contains("CLONE_VOLUME")),
        node == null
            ? null
            : new PluginView.PluginNodeInfo(
                node.id(), node.maxVolumes(), new TopologyView(node.topology()), node.stages()));
  }

  private static boolean isSchedulable(CsiVolume volume, PluginHosts plugin) {
    return !volume.deleting()
        && PluginHosts.healthy(plugin.mounters()) > 0
        && (!plugin.attaches(volume) || PluginHosts.healthy(plugin.controllers()) > 0);
  }

  private static String stateOf(DynamicVolume volume, @Nullable Node node) {
    return node == null || node.status() != Node.Status.READY
        ? "unavailable"
        : volume.ready() ? "ready" : "pending";
  }

  private static String modeOf(List<StoredClaim> all) {
    return all.stream()
        .filter(StoredClaim::held)
        .map(each -> each.claim().mode().wireName())
        .findFirst()
        .orElse("");
  }

  private static CsiVolumeView.VolumeClaimView claim(StoredClaim claim) {
    String state =
        switch (claim.stage()) {
          case CLAIMED -> "claimed";
          case IN_USE -> claim.held() ? "in-use" : "unmounting";
          case UNMOUNTED -> "detaching";
        };
    return new CsiVolumeView.VolumeClaimView(
        claim.allocation().toString(),
        claim.node().toString(),
        claim.claim().writes(),
        state,
        claim.problem());
  }

  private List<AllocationView> holders(List<StoredClaim> all) {
    return AllocationViews.withoutJobs(
        allocations.assigned(allocations.load(all.stream().map(StoredClaim::allocation).toList())));
  }

  private static List<VolumeCapabilityView> capabilities(List<VolumeAccess> all) {
    return all.stream()
        .map(each -> new VolumeCapabilityView(each.mode().wireName(), each.attachmentMode()))
        .toList();
  }

  private static List<TopologyView> topologies(List<Map<String, String>> all) {
    return all.stream().map(TopologyView::new).toList();
  }
}
