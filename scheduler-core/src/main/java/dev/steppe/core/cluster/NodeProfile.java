package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a node's agent advertises.
 *
 * @param address the IP address at which its tasks are reached
 * @param consulAddress the URL of its Consul agent, if it has one
 * @param attributes fingerprinted facts, keyed without the {@code attr.} prefix
 */
public record NodeProfile(
    String name,
    String datacenter,
    String pool,
    String nodeClass,
    String address,
    @Nullable String consulAddress,
    Map<String, String> attributes,
    Map<String, String> meta,
    Map<String, Driver> drivers,
    Capacity capacity,
    Map<String, HostVolume> hostVolumes,
    List<PluginInstance> plugins) {

  /** The attribute that says, while it is so, that the node's disk is full. */
  public static final String DISK_FULL = "unique.storage.full";

  /** A file or folder of the node that tasks may mount. */
  public record HostVolume(String path, boolean readOnly) {}

  /** Whether a task driver works on the node, and if not, why. */
  public record Driver(boolean healthy, String description) {}

  /** What the node offers to tasks. Cores are numbered from zero, and share {@code cpuMhz}. */
  public record Capacity(
      long cpuMhz,
      int cores,
      long memoryMb,
      long diskMb,
      int minDynamicPort,
      int maxDynamicPort,
      List<NodeDevice> devices) {
    public Capacity {
      devices = List.copyOf(Objects.requireNonNullElse(devices, List.of()));
    }

    public Capacity(
        long cpuMhz,
        int cores,
        long memoryMb,
        long diskMb,
        int minDynamicPort,
        int maxDynamicPort) {
      this(cpuMhz, cores, memoryMb, diskMb, minDynamicPort, maxDynamicPort, List.of());
    }

    public Optional<NodeDevice> device(String id) {
      return devices.stream().filter(device -> device.id().equals(id)).findFirst();
    }
  }

  public NodeProfile {
    attributes = Copy.sorted(attributes);
    meta = Copy.sorted(meta);
    drivers = Copy.sorted(drivers);
    hostVolumes = Copy.sorted(Objects.requireNonNullElse(hostVolumes, Map.of()));
    plugins = List.copyOf(Objects.requireNonNullElse(plugins, List.of()));
  }

  /** The profile with these keys of its meta set, or unset where the value is null. */
  public NodeProfile withMeta(Map<String, @Nullable String> edits) {
    Map<String, String> edited = new TreeMap<>(meta);
    edits.forEach((key, value) -> edited.compute(key, (_, _) -> value));
    return Copy.with(this, NodeProfile::meta, edited);
  }

  /** What a CSI plugin that works here says of this node. */
  public Optional<PluginInstance.NodeService> mounter(String plugin) {
    return plugins.stream()
        .filter(each -> each.plugin().equals(plugin) && each.healthy())
        .map(PluginInstance::node)
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** A node with no CSI plugins. */
  public NodeProfile(
      String name,
      String datacenter,
      String pool,
      String nodeClass,
      String address,
      @Nullable String consulAddress,
      Map<String, String> attributes,
      Map<String, String> meta,
      Map<String, Driver> drivers,
      Capacity capacity,
      Map<String, HostVolume> hostVolumes) {
    this(
        name,
        datacenter,
        pool,
        nodeClass,
        address,
        consulAddress,
        attributes,
        meta,
        drivers,
        capacity,
        hostVolumes,
        List.of());
  }

  /** A node with no host volumes. */
  public NodeProfile(
      String name,
      String datacenter,
      String pool,
      String nodeClass,
      String address,
      @Nullable String consulAddress,
      Map<String, String> attributes,
      Map<String, String> meta,
      Map<String, Driver> drivers,
      Capacity capacity) {
    this(
        name,
        datacenter,
        pool,
        nodeClass,
        address,
        consulAddress,
        attributes,
        meta,
        drivers,
        capacity,
        Map.of());
  }
}
