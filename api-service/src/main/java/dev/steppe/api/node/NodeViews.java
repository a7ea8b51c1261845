package dev.steppe.api.node;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeDevice;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.wire.json.WireNames;
import dev.steppe.wire.node.NodeStub;
import dev.steppe.wire.node.NodeView;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts nodes into Nomad's shape. */
public final class NodeViews {
  private static final NodeView.NodeResources NOTHING =
      resources(new NodeProfile.Capacity(0, 0, 0, 0, 0, 0));

  private NodeViews() {}

  public static NodeStub stub(StoredNode stored) {
    NodeView node = of(stored);
    Map<String, String> system = new TreeMap<>(node.attributes());
    system.keySet().retainAll(Set.of("os.name"));
    return new NodeStub(
        node.id(),
        node.name(),
        node.address(),
        node.datacenter(),
        node.nodePool(),
        node.nodeClass(),
        node.attributes().getOrDefault("nomad.version", ""),
        node.status(),
        node.statusDescription(),
        node.schedulingEligibility(),
        node.drain(),
        node.drivers(),
        system,
        node.nodeResources(),
        node.createIndex(),
        node.modifyIndex());
  }

  public static NodeView of(StoredNode stored) {
    Node node = stored.node();
    NodeProfile profile = node.profile();
    Node.Drain drain = node.drain();
    Map<String, NodeView.DriverInfo> drivers = new TreeMap<>();
    profile
        .drivers()
        .forEach((name, driver) ->
            drivers.put(
                name,
                new NodeView.DriverInfo(
                    true, driver.healthy(), driver.description(), node.statusSince())));
    return new NodeView(
        node.id().toString(),
        profile.name(),
        profile.address(),
        "",
        profile.datacenter(),
        profile.pool(),
        profile.nodeClass(),
        WireNames.of(node.status()),
        node.status() == Node.Status.DOWN
            ? "Its heartbeats stopped"
            : node.diskProblem().map(problem -> "It takes no new work: " + problem).orElse(""),
        node.statusSince().getEpochSecond(),
        node.eligible() && drain == null ? "eligible" : "ineligible",
        drain != null,
        drain == null ? null : strategy(drain),
        lastDrain(stored.lastDrain()),
        profile.attributes(),
        profile.meta(),
        drivers,
        volumes(profile),
        plugins(profile, plugin -> plugin.controller() != null),
        plugins(profile, plugin -> plugin.node() != null),
        resources(profile.capacity()),
        NOTHING,
        stored.createIndex(),
        stored.modifyIndex());
  }

  private static Map<String, NodeView.NodePluginInfo> plugins(
      NodeProfile profile, Predicate<PluginInstance> part) {
    return profile.plugins().stream()
        .filter(part)
        .collect(
            Collectors.toMap(
                PluginInstance::plugin,
                each ->
                    new NodeView.NodePluginInfo(
                        each.healthy(), each.healthy() ? "healthy" : each.problem()),
                (one, other) -> one.healthy() ? one : other,
                TreeMap::new));
  }

  private static Map<String, NodeView.HostVolumeInfo> volumes(NodeProfile profile) {
    Map<String, NodeView.HostVolumeInfo> volumes = new TreeMap<>();
    profile
        .hostVolumes()
        .forEach((name, volume) ->
            volumes.put(name, new NodeView.HostVolumeInfo(volume.path(), volume.readOnly())));
    return volumes;
  }

  private static NodeView.DrainStrategy strategy(Node.Drain drain) {
    Instant forceAt = drain.forceAt();
    long deadline = 0;
    if (forceAt != null) {
      deadline =
          forceAt.isAfter(drain.startedAt())
              ? Duration.between(drain.startedAt(), forceAt).toNanos()
              : -1;
    }
    return new NodeView.DrainStrategy(
        deadline, drain.ignoreSystemJobs(), drain.startedAt(), forceAt);
  }

  private static NodeView.@Nullable LastDrainView lastDrain(@Nullable LastDrain drain) {
    return drain == null
        ? null
        : new NodeView.LastDrainView(
            WireNames.of(drain.status()), drain.startedAt(), drain.updatedAt(), drain.meta());
  }

  private static NodeView.NodeResources resources(NodeProfile.Capacity capacity) {
    return new NodeView.NodeResources(
        new NodeView.NodeCpu(capacity.cpuMhz(), capacity.cores()),
        new NodeView.NodeMemory(capacity.memoryMb()),
        new NodeView.NodeDisk(capacity.diskMb()),
        capacity.minDynamicPort(),
        capacity.maxDynamicPort(),
        devices(capacity));
  }

  private static List<NodeView.DeviceGroup> devices(NodeProfile.Capacity capacity) {
    return capacity.devices().stream()
        .collect(
            Collectors.groupingBy(
                each -> List.of(each.vendor(), each.type(), each.model(), each.attributes()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(NodeViews::group)
        .toList();
  }

  private static NodeView.DeviceGroup group(List<NodeDevice> alike) {
    NodeDevice first = alike.getFirst();
    Map<String, NodeView.DeviceAttribute> attributes = new TreeMap<>();
    first
        .attributes()
        .forEach((name, value) -> attributes.put(name, new NodeView.DeviceAttribute(value)));
    return new NodeView.DeviceGroup(
        first.vendor(),
        first.type(),
        first.model(),
        alike.stream().map(each -> new NodeView.DeviceInstance(each.id(), true)).toList(),
        attributes);
  }
}
