package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** The share of a node that one allocation holds until its processes have exited. */
public record Grant(
    Map<String, TaskShare> tasks, long diskMb, List<BoundPort> ports, List<VolumeClaim> volumes) {

  /** One task's share; {@code cpuMhz} includes the worth of its reserved cores. */
  public record TaskShare(
      long cpuMhz,
      List<Integer> cores,
      long memoryMb,
      long memoryMaxMb,
      List<DeviceShare> devices) {
    public TaskShare {
      cores = List.copyOf(cores);
      devices = List.copyOf(Objects.requireNonNullElse(devices, List.of()));
    }

    public TaskShare(long cpuMhz, List<Integer> cores, long memoryMb, long memoryMaxMb) {
      this(cpuMhz, cores, memoryMb, memoryMaxMb, List.of());
    }
  }

  /** A {@link NodeDevice} that a task has to itself, as it was named when it was given. */
  public record DeviceShare(String id, String vendor, String type, String model) {
    public boolean isNvidiaGpu() {
      return vendor.equals("nvidia") && type.equals("gpu");
    }
  }

  /**
   * A host port.
   *
   * @param to the port inside the task's network, or 0 if it is the same
   * @param task whose own network declares it, or empty for the group's
   */
  public record BoundPort(String label, String address, int value, int to, String task) {
    public BoundPort {
      task = Objects.requireNonNullElse(task, "");
    }

    public BoundPort(String label, String address, int value, int to) {
      this(label, address, value, to, "");
    }

    /** The port as the task itself sees it. */
    public int inner() {
      return to > 0 ? to : value;
    }
  }

  public Grant {
    tasks = Copy.sorted(tasks);
    ports = List.copyOf(ports);
    volumes = List.copyOf(Objects.requireNonNullElse(volumes, List.of()));
  }

  public Grant(Map<String, TaskShare> tasks, long diskMb, List<BoundPort> ports) {
    this(tasks, diskMb, ports, List.of());
  }

  public Grant withVolumes(List<VolumeClaim> claims) {
    return new Grant(tasks, diskMb, ports, claims);
  }

  /** The claim on the group's volume of that name. */
  public Optional<VolumeClaim> volume(String name) {
    return volumes.stream().filter(claim -> claim.name().equals(name)).findFirst();
  }

  /** Whether the two need a volume that they cannot use at the same time. */
  public boolean excludes(Grant other, boolean sameNode) {
    return volumes.stream()
        .anyMatch(own -> other.volumes.stream().anyMatch(theirs -> own.excludes(theirs, sameNode)));
  }

  public long cpuMhz() {
    return sum(TaskShare::cpuMhz);
  }

  public long memoryMb() {
    return sum(TaskShare::memoryMb);
  }

  public int reservedCores() {
    return (int) sum(share -> share.cores().size());
  }

  /** The IDs of all its tasks' devices. */
  public List<String> devices() {
    return tasks.values().stream()
        .flatMap(share -> share.devices().stream())
        .map(DeviceShare::id)
        .toList();
  }

  public List<DeviceShare> devicesOf(String task) {
    TaskShare share = tasks.get(task);
    return share == null ? List.of() : share.devices();
  }

  private long sum(ToLongFunction<TaskShare> amount) {
    long sum = 0;
    for (TaskShare share : tasks.values()) {
      sum += amount.applyAsLong(share);
    }
    return sum;
  }

  /** The group's port with that label. */
  public Optional<BoundPort> port(String label) {
    return portsOf("").stream().filter(port -> port.label().equals(label)).findFirst();
  }

  /** The task's own port with that label, or else the group's. */
  public Optional<BoundPort> port(String task, String label) {
    return portsOf(task).stream()
        .filter(port -> port.label().equals(label))
        .findFirst()
        .or(() -> port(label));
  }

  /** The ports of a task's own network; for an empty name, those of the group's. */
  public List<BoundPort> portsOf(String task) {
    return ports.stream().filter(port -> port.task().equals(task)).toList();
  }
}
