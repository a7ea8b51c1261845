package dev.steppe.agent.host;

import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.job.Copy;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What an operator says about a node, under {@code steppe.agent}. An empty name or a zero amount is
 * taken from the machine.
 *
 * @param hostVolumes by name, each an absolute path, with {@code :ro} after it if it is read-only
 * @param nvidiaSmi the program that is asked for GPUs, or empty to ask none
 */
public record NodeProfileSettings(
    @DefaultValue("") String name,
    @DefaultValue("dc1") String datacenter,
    @DefaultValue("default") String pool,
    @DefaultValue("") String nodeClass,
    @DefaultValue Map<String, String> meta,
    @DefaultValue Map<String, String> hostVolumes,
    @DefaultValue("127.0.0.1") String address,
    @DefaultValue Map<String, String> hostNetworks,
    long cpuMhz,
    long memoryMb,
    long diskMb,
    @DefaultValue("20000") int minDynamicPort,
    @DefaultValue("32000") int maxDynamicPort,
    @DefaultValue Map<String, DeviceSettings> devices,
    @DefaultValue("nvidia-smi") String nvidiaSmi) {

  private static final int MAX_PORT = 65535;

  public NodeProfileSettings {
    require(
        !datacenter.isBlank() && !datacenter.contains("*"),
        "The datacenter needs a name, without \"*\"");
    require(
        !pool.isBlank() && !pool.equals("all"),
        "The pool needs a name other than \"all\", which in a job means every pool");
    require(isReachable(address), "The address must be an IP address of this node, not " + address);
    require(cpuMhz >= 0 && memoryMb >= 0 && diskMb >= 0, "CPU, memory and disk cannot be negative");
    require(
        0 < minDynamicPort && minDynamicPort <= maxDynamicPort && maxDynamicPort <= MAX_PORT,
        "Dynamic ports must be a range within 1 to 65535, not %d to %d"
            .formatted(minDynamicPort, maxDynamicPort));
    hostNetworks.forEach((network, own) ->
        require(
            isReachable(own),
            "The host network %s needs an IP address of this node, not %s"
                .formatted(network, own)));
    meta = Map.copyOf(meta);
    hostNetworks = Map.copyOf(hostNetworks);
    hostVolumes = Map.copyOf(hostVolumes);
    hostVolumes.forEach(NodeProfileSettings::volume);
    devices = Copy.sorted(devices);
    devices.forEach((id, device) -> device.toDevice(id));
  }

  Map<String, NodeProfile.HostVolume> volumes() {
    Map<String, NodeProfile.HostVolume> volumes = new TreeMap<>();
    hostVolumes.forEach((name, setting) -> volumes.put(name, volume(name, setting)));
    return volumes;
  }

  private static NodeProfile.HostVolume volume(String name, String setting) {
    String path = setting.replaceFirst(":ro$", "");
    require(
        path.startsWith("/") && Files.exists(Path.of(path)),
        "The host volume \"%s\" must be an absolute path that exists, not %s"
            .formatted(name, path));
    return new NodeProfile.HostVolume(path, !path.equals(setting));
  }

  private static boolean isReachable(String address) {
    try {
      return !InetAddress.ofLiteral(address).isAnyLocalAddress();
    } catch (IllegalArgumentException notALiteral) {
      return false;
    }
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
