package dev.steppe.core.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeDevice;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeProfile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Describes a node for a test. */
final class Machine {

  private final String name;
  private final Map<String, String> meta = new HashMap<>();
  private final Map<String, String> attributes = new HashMap<>(Map.of("kernel.name", "linux"));
  private final List<NodeDevice> devices = new ArrayList<>();
  private String driver = "raw_exec";
  private String datacenter = "dc1";
  private String pool = "default";
  private String consul = "http://127.0.0.1:8500";
  private Map<String, NodeProfile.HostVolume> volumes = Map.of();
  private boolean driverHealthy = true;
  private long memoryMb = 1_000_000;
  private int dynamicPorts = 12_000;

  private Machine(String name) {
    this.name = name;
  }

  static Machine machine(String name) {
    return new Machine(name);
  }

  static UUID idOf(String name) {
    return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
  }

  Machine in(String datacenter) {
    this.datacenter = datacenter;
    return this;
  }

  Machine pool(String pool) {
    this.pool = pool;
    return this;
  }

  Machine meta(String key, String value) {
    meta.put(key, value);
    return this;
  }

  Machine memory(long memoryMb) {
    this.memoryMb = memoryMb;
    return this;
  }

  Machine dynamicPorts(int count) {
    dynamicPorts = count;
    return this;
  }

  Machine volume(String name, boolean readOnly) {
    volumes = Map.of(name, new NodeProfile.HostVolume("/srv", readOnly));
    return this;
  }

  Machine attribute(String name, String value) {
    attributes.put(name, value);
    return this;
  }

  Machine upToDate() {
    attributes.putAll(NodeFeatures.announced());
    return this;
  }

  Machine gpu(String id, String model, String memory) {
    upToDate();
    devices.add(new NodeDevice(id, "acme", "gpu", model, Map.of("memory", memory), List.of()));
    return this;
  }

  Machine withDocker() {
    driver = "docker";
    return this;
  }

  Machine withoutConsul() {
    consul = null;
    return this;
  }

  Machine withBrokenDriver() {
    driverHealthy = false;
    return this;
  }

  Node node() {
    var profile =
        new NodeProfile(
            name,
            datacenter,
            pool,
            "",
            "127.0.0.1",
            consul,
            attributes,
            meta,
            Map.of(driver, new NodeProfile.Driver(driverHealthy, "switched off")),
            new NodeProfile.Capacity(
                4_000_000, 4, memoryMb, 10_000_000, 20_000, 20_000 + dynamicPorts - 1, devices),
            volumes);
    return new Node(idOf(name), profile, Node.Status.READY, Instant.EPOCH, true, null);
  }
}
