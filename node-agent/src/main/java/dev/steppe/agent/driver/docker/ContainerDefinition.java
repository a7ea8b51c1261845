package dev.steppe.agent.driver.docker;

import static java.util.stream.Collectors.joining;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.driver.DockerConfig;
import dev.steppe.jobspec.driver.DockerPrivilege;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Resources;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Turns a task into what the engine makes a container from.
 *
 * @param filled the task, with the references in its config filled in
 * @param config that config, in Docker's terms
 * @param programs files of the node that the agent itself wants in the container
 */
record ContainerDefinition(
    EngineKind kind,
    Launch launch,
    Task filled,
    DockerConfig config,
    NodeProfile node,
    ContainerLabels labeller,
    List<Mount> programs) {
  private static final long MEGABYTE = 1024 * 1024;
  private static final int MIN_CPU_SHARES = 2;
  private static final int MAX_CPU_SHARES = 262_144;
  private static final long MIN_CPU_QUOTA = 1000;
  private static final long USUAL_CPU_PERIOD = 100_000;

  Map<String, Object> build(PinnedSources pins) throws StartException, IOException {
    EngineJson container = process();
    EngineJson host = isolation();
    addLimits(host);
    addNetwork(container, host);
    var files =
        new ContainerMounts(
            kind.driver(),
            launch,
            config,
            DockerPrivilege.VOLUMES.isGivenBy(kind.driver(), node.attributes()),
            pins);
    List<Map<String, Object>> mounts = new ArrayList<>(files.mounts());
    programs.forEach(program -> mounts.add(ContainerMounts.bind(program)));
    host.set("Binds", files.binds())
        .set("Mounts", mounts)
        .set("VolumeDriver", config.volumeDriver())
        .set("LogConfig", logging());
    kind.finish(filled, host);
    return container.set("HostConfig", host).fields();
  }

  private EngineJson process() throws StartException {
    List<String> command = new ArrayList<>(config.args());
    if (!config.command().isEmpty()) {
      command.addFirst(config.command());
    }
    var container =
        new EngineJson()
            .set("Image", Images.reference(config.image()))
            .set("Entrypoint", config.entrypoint())
            .set("Cmd", command)
            .set("Env", variables(launch))
            .set("User", launch.task().user())
            .set("WorkingDir", config.workDir())
            .set("Tty", config.tty())
            .set("OpenStdin", config.interactive())
            .set(
                "Labels",
                labeller.labels(launch.allocation(), launch.task().name(), config.labels()));
    if (config.healthchecks() != null && config.healthchecks().disable()) {
      container.set("Healthcheck", Map.of("Test", List.of("NONE")));
    }
    return container;
  }

  static List<String> variables(Launch launch) {
    return launch.environment().variables().entrySet().stream()
        .map(variable -> variable.getKey() + "=" + variable.getValue())
        .toList();
  }

  private EngineJson isolation() {
    List<String> added = config.capAdd().stream().map(DockerPrivilege::capability).toList();
    List<String> dropped =
        Stream.concat(
                config.capDrop().stream().map(DockerPrivilege::capability),
                Stream.of("NET_RAW").filter(raw -> !added.contains(raw) && !added.contains("ALL")))
            .distinct()
            .toList();
    return new EngineJson()
        .set("Privileged", config.privileged())
        .set("CapAdd", added)
        .set("CapDrop", dropped)
        .set("SecurityOpt", config.securityOpt())
        .set("GroupAdd", config.groupAdd())
        .set("PidMode", config.pidMode())
        .set("IpcMode", config.ipcMode())
        .set("UTSMode", config.utsMode())
        .set("UsernsMode", config.usernsMode())
        .set("CgroupnsMode", config.cgroupns())
        .set("Runtime", config.runtime())
        .set("Init", config.init())
        .set("ReadonlyRootfs", config.readonlyRootfs())
        .set("Sysctls", config.sysctl())
        .set("Ulimits", ulimits())
        .set("Devices", devices())
        .set("DeviceRequests", gpus());
  }

  private void addLimits(EngineJson host) {
    Resources asked = launch.task().resources();
    Grant.TaskShare share =
        grant()
            .tasks()
            .getOrDefault(
                launch.task().name(),
                new Grant.TaskShare(asked.cpu(), List.of(), asked.memoryMb(), asked.memoryMaxMb()));
    long ceiling = Math.max(share.memoryMaxMb(), config.memoryHardLimit());
    boolean unlimited = ceiling == 0 && share.memoryMaxMb() < 0;
    long hard = unlimited ? 0 : Math.max(ceiling, share.memoryMb());
    String cores = share.cores().stream().map(String::valueOf).collect(joining(","));
    host.set("Memory", hard * MEGABYTE)
        .set("MemorySwap", hard * MEGABYTE)
        .set("MemoryReservation", hard == share.memoryMb() ? 0 : share.memoryMb() * MEGABYTE)
        .set("CpuShares", Math.clamp(share.cpuMhz(), MIN_CPU_SHARES, MAX_CPU_SHARES))
        .set("CpusetCpus", config.cpusetCpus().isEmpty() ? cores : config.cpusetCpus())
        .set("PidsLimit", config.pidsLimit())
        .set("ShmSize", config.shmSize())
        .set("OomScoreAdj", config.oomScoreAdj())
        .set("StorageOpt", config.storageOpt());
    if (config.cpuHardLimit()) {
      long period = config.cpuCfsPeriod() > 0 ? config.cpuCfsPeriod() : USUAL_CPU_PERIOD;
      long quota =
          period * share.cpuMhz() * node.capacity().cores() / Math.max(1, node.capacity().cpuMhz());
      host.set("CpuPeriod", period).set("CpuQuota", Math.max(MIN_CPU_QUOTA, quota));
    }
  }

  private void addNetwork(EngineJson container, EngineJson host) throws StartException {
    String mode = config.networkMode();
    NetworkNamespace shared = launch.network();
    List<Network> networks = new ArrayList<>(launch.task().resources().networks());
    networks.addAll(launch.group().networks());
    if (mode.isEmpty() && shared != null) {
      if (kind.spec().joinsAnyNamespace()) {
        new NetworkOptions(
                "ns:" + shared.path(),
                List.of(),
                networks,
                List.of(named(shared, networks)),
                launch.environment())
            .addTo(container, host);
      } else {
        host.set("NetworkMode", "container:" + shared.container());
      }
      return;
    }
    List<Grant.BoundPort> ports = new ArrayList<>(grant().portsOf(launch.task().name()));
    for (String label : config.portMap().keySet()) {
      if (ports.stream().noneMatch(port -> port.label().equals(label))) {
        throw StartException.permanent(
            "port_map: the task's own network has no port \"%s\"; map a group's port with ports and to"
                .formatted(label));
      }
    }
    for (String label : config.ports()) {
      ports.add(
          grant()
              .port(launch.task().name(), label)
              .orElseThrow(() ->
                  StartException.permanent(
                      "ports: no network has a port \"%s\"".formatted(label))));
    }

    boolean publishes = !mode.equals("host") && !mode.startsWith("container:");
    new NetworkOptions(
            mode,
            publishes ? ports.stream().distinct().toList() : List.of(),
            networks,
            List.of(config),
            launch.environment())
        .addTo(container, host);
  }

  /**
   * The config with a host name that resolves, which the engine arranges only in its own networks.
   */
  private DockerConfig named(NetworkNamespace shared, List<Network> networks) {
    String name =
        Stream.concat(
                Stream.of(config.hostname()),
                networks.stream().map(Network::hostname).map(launch.environment()::interpolate))
            .filter(given -> !given.isEmpty())
            .findFirst()
            .orElse(launch.allocation().id().toString().substring(0, 8));
    List<String> hosts = new ArrayList<>(config.extraHosts());
    hosts.add(name + ":" + (shared.address().isEmpty() ? "127.0.0.1" : shared.address()));
    return Copy.with(
        Copy.with(config, DockerConfig::hostname, name), DockerConfig::extraHosts, hosts);
  }

  /** The engine's own files are what the agent copies from, and they bridge an agent's absence. */
  private Map<String, Object> logging() {
    DockerConfig.Logging own = config.logging();
    if (own != null && !(own.type() + own.driver()).isEmpty()) {
      return Map.of(
          "Type", own.type().isEmpty() ? own.driver() : own.type(), "Config", own.config());
    }
    if (own != null && !own.config().isEmpty()) {
      return Map.of("Type", "json-file", "Config", own.config());
    }
    return launch.task().logs().disabled()
        ? Map.of("Type", "none")
        : Map.of("Type", "json-file", "Config", kind.logLimits());
  }

  private List<Map<String, Object>> ulimits() {
    List<Map<String, Object>> limits = new ArrayList<>();
    for (Map.Entry<String, String> limit : config.ulimit().entrySet()) {

      List<Long> bounds = Stream.of(limit.getValue().split(":")).map(Long::valueOf).toList();
      limits.add(
          Map.of("Name", limit.getKey(), "Soft", bounds.getFirst(), "Hard", bounds.getLast()));
    }
    return limits;
  }

  /** Those that the config names, and those that the task was given. */
  private List<Map<String, String>> devices() {
    return Stream.concat(
            config.devices().stream(),
            launch.mounts().stream()
                .filter(Mount::device)
                .map(given -> new DockerConfig.HostDevice(given.destination(), "", "rw")))
        .map(ContainerDefinition::device)
        .toList();
  }

  /**
   * As {@code docker run --gpus}: NVIDIA's toolkit adds the libraries that match the node's driver.
   */
  private List<Map<String, Object>> gpus() {
    List<String> ids =
        grant().devicesOf(launch.task().name()).stream()
            .filter(Grant.DeviceShare::isNvidiaGpu)
            .map(Grant.DeviceShare::id)
            .toList();
    return ids.isEmpty()
        ? List.of()
        : List.of(
            Map.of("Driver", "nvidia", "DeviceIDs", ids, "Capabilities", List.of(List.of("gpu"))));
  }

  private static Map<String, String> device(DockerConfig.HostDevice device) {
    return Map.of(
        "PathOnHost", device.hostPath(),
        "PathInContainer",
            device.containerPath().isEmpty() ? device.hostPath() : device.containerPath(),
        "CgroupPermissions",
            device.cgroupPermissions().isEmpty() ? "rwm" : device.cgroupPermissions());
  }

  private Grant grant() {
    return launch.allocation().intent().grant();
  }
}
