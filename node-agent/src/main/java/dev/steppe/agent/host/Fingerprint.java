package dev.steppe.agent.host;

import static java.util.stream.Collectors.joining;

import dev.steppe.agent.driver.Driver;
import dev.steppe.agent.storage.DataFolder;
import dev.steppe.agent.storage.Disk;
import dev.steppe.agent.storage.DiskSpace;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeNetworks;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.consul.ConsulAgent;
import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.wire.node.NodeMetaView;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** What the node advertises: its settings, its machine, its drivers and its Consul agent. */
public final class Fingerprint {
  /** The Nomad whose job files and API Steppe follows, for jobs that constrain on it. */
  private static final String NOMAD_VERSION = "1.11.3";

  private static final long MEGABYTE = 1024 * 1024;

  /** {@code syncObstacle} is null until the node has tried, and empty if it met none. */
  private record ConsulFacts(Map<String, String> attributes, @Nullable String syncObstacle) {
    ConsulFacts {
      attributes = Map.copyOf(attributes);
    }
  }

  private final NodeProfileSettings settings;
  private final DiskSpace disk;
  private final List<Driver> drivers;
  private final Supplier<Map<String, String>> networks;
  private final LocalConsulAgent consul;
  private final Path consulFile;
  private final NodeDevices devices;
  private final DynamicMeta meta;
  private final NodeProfile.Capacity capacity;
  private final Map<String, NodeProfile.HostVolume> volumes;
  private final Map<String, String> fixed = Machine.attributes();
  private ConsulFacts consulFacts;
  private boolean unsaved;
  private List<PluginInstance> plugins = List.of();
  private volatile NodeProfile profile;

  public Fingerprint(
      NodeProfileSettings settings,
      DataFolder data,
      DiskSpace disk,
      List<Driver> drivers,
      Map<String, String> vaults,
      Supplier<Map<String, String>> networks,
      LocalConsulAgent consul)
      throws IOException, InterruptedException {
    this.devices = new NodeDevices(settings, data);
    devices.look();
    this.settings = settings;
    this.meta = new DynamicMeta(data, settings.meta());
    this.volumes = settings.volumes();
    this.disk = disk;
    this.drivers = drivers;
    this.networks = networks;
    this.consul = consul;
    this.consulFile = data.state().resolve("consul.json");
    this.consulFacts =
        consul.address().isPresent() ? saved(consulFile) : new ConsulFacts(Map.of(), null);
    this.capacity =
        new NodeProfile.Capacity(
            given(settings.cpuMhz(), Machine.cores() * Machine.coreMhz()),
            Machine.cores(),
            given(settings.memoryMb(), Machine.memoryBytes() / MEGABYTE),
            given(settings.diskMb(), data.root().toFile().getTotalSpace() / MEGABYTE),
            settings.minDynamicPort(),
            settings.maxDynamicPort());
    fixed.put("cpu.totalcompute", String.valueOf(capacity.cpuMhz()));
    fixed.put("cpu.usablecompute", String.valueOf(capacity.cpuMhz()));
    fixed.put("memory.totalbytes", String.valueOf(capacity.memoryMb() * MEGABYTE));
    fixed.put("unique.storage.bytestotal", String.valueOf(capacity.diskMb() * MEGABYTE));
    fixed.put("unique.storage.volume", Files.getFileStore(data.root()).name());
    fixed.put("unique.network.ip-address", settings.address());
    settings
        .hostNetworks()
        .forEach((name, address) -> fixed.put(NodeNetworks.HOST_NETWORK + name, address));
    fixed.put("os.signals", Arrays.stream(Signal.values()).map(Signal::name).collect(joining(",")));
    fixed.put("nomad.version", NOMAD_VERSION);
    fixed.put("nomad.service_discovery", "true");
    fixed.putAll(vaults);
    fixed.putAll(NodeFeatures.announced());
    this.profile = describe();
  }

  public NodeProfile profile() {
    return profile;
  }

  /** Whether the profile has Consul's attributes, be they from an earlier agent. */
  public synchronized boolean remembersConsul() {
    return !consulFacts.attributes().isEmpty();
  }

  /**
   * Looks again. A Consul that does not answer keeps its last attributes, across a restart too, so
   * that its outage never makes the node unfit for the jobs on it.
   */
  public synchronized void refresh(Set<String> serviceNames) throws InterruptedException {
    devices.look();
    ConsulFacts before = consulFacts;
    consulFacts =
        new ConsulFacts(
            consul.attributes().orElse(before.attributes()), consul.syncObstacle(serviceNames));
    profile = describe();
    if (!consulFacts.equals(before) || unsaved) {
      save();
    }
  }

  /** Takes in a change of the disk, without asking Consul. */
  public synchronized void diskChanged() {
    profile = describe();
  }

  public synchronized NodeMetaView meta() {
    return new NodeMetaView(profile.meta(), meta.edits(), settings.meta());
  }

  /** Sets keys of the node's meta for good, and unsets those whose value is null. */
  public synchronized void applyMeta(Map<String, @Nullable String> edits) throws IOException {
    meta.apply(edits);
    profile = profile.withMeta(edits);
  }

  /** Takes in the node's CSI plugins, and says whether they have changed. */
  public synchronized boolean notePlugins(List<PluginInstance> now) {
    boolean changed = !now.equals(plugins);
    if (changed) {
      plugins = now;
      profile = Copy.with(profile, NodeProfile::plugins, now);
    }
    return changed;
  }

  private void save() {
    try {
      Disk.replace(consulFile, Protocol.encode(consulFacts));
      unsaved = false;
    } catch (IOException e) {
      if (!unsaved) {
        LoggerFactory.getLogger(Fingerprint.class)
            .warn("Cannot write {} yet: {}", consulFile, e.toString());
      }
      unsaved = true;
    }
  }

  /** Whether the node says that it cannot keep its Consul in step. */
  public boolean isSyncBlocked() {
    return profile.attributes().containsKey(Node.SYNC_OBSTACLE);
  }

  private NodeProfile describe() {
    Map<String, String> attributes = new TreeMap<>(fixed);
    attributes.putAll(consulFacts.attributes());
    attributes.putAll(networks.get());
    disk.problem().ifPresent(problem -> attributes.put(NodeProfile.DISK_FULL, problem));
    if (consul.toSync().isPresent()) {
      attributes.put(ConsulAgent.SYNCED_BY_NODE, "true");
      String obstacle =
          Objects.requireNonNullElse(consulFacts.syncObstacle(), "it has not tried its Consul yet");
      if (!obstacle.isEmpty()) {
        attributes.put(Node.SYNC_OBSTACLE, obstacle);
      }
    }
    Map<String, NodeProfile.Driver> states = new TreeMap<>();
    for (Driver driver : drivers) {
      NodeProfile.Driver state = driver.fingerprint();
      states.put(driver.name(), state);
      attributes.putAll(driver.attributes());
      if (state.healthy()) {
        attributes.put("driver." + driver.name(), "1");
      }
    }
    return new NodeProfile(
            settings.name().isEmpty() ? fixed.getOrDefault("unique.hostname", "") : settings.name(),
            settings.datacenter(),
            settings.pool(),
            settings.nodeClass(),
            settings.address(),
            consul.address().map(URI::toString).orElse(null),
            attributes,
            settings.meta(),
            states,
            Copy.with(capacity, NodeProfile.Capacity::devices, devices.all()),
            volumes,
            plugins)
        .withMeta(meta.edits());
  }

  private static ConsulFacts saved(Path file) {
    try {
      return Protocol.decode(Files.readAllBytes(file), ConsulFacts.class);
    } catch (IOException | JacksonException none) {
      return new ConsulFacts(Map.of(), null);
    }
  }

  private static long given(long setting, long measured) {
    return setting > 0 ? setting : measured;
  }
}
