package dev.steppe.core.placement;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.NodeProfile.Capacity;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.Resources;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The room that one instance of a group takes. */
final class ResourceRequest {

  private final String namespace;
  private final List<Task> tasks;
  private final List<PortRequest> ports;
  private final List<Port> staticPorts;
  private final DeviceRequest devices;
  private final long cpuMhz;
  private final long cores;
  private final long memoryMb;
  private final long diskMb;

  ResourceRequest(String namespace, TaskGroup group) {
    this.namespace = namespace;
    tasks = group.tasks().stream().sorted(Comparator.comparing(Task::name)).toList();
    ports = PortRequest.of(group);
    devices = new DeviceRequest(group);
    staticPorts = ports.stream().map(PortRequest::port).filter(Port::isStatic).toList();
    cpuMhz = tasks.stream().mapToLong(task -> sharedCpu(task.resources())).sum();
    cores = tasks.stream().mapToLong(task -> task.resources().cores()).sum();
    memoryMb = tasks.stream().mapToLong(task -> task.resources().memoryMb()).sum();
    diskMb = group.ephemeralDisk().sizeMb();
  }

  /** What the node is short of, once its stopping allocations have exited. */
  List<Obstacle> shortages(Candidate candidate) {
    List<Obstacle> shortages = new ArrayList<>();
    Capacity capacity = candidate.capacity();
    for (Resource resource : Resource.values()) {
      long free = resource.of(capacity) - candidate.usage().wanted(resource);
      if (amount(resource, capacity) > free) {
        shortages.add(resource.shortage(amount(resource, capacity), free, capacity));
      }
    }
    int freeCores = Math.max(0, capacity.cores() - candidate.usage().wantedCores());
    if (cores > freeCores) {
      shortages.add(
          Obstacle.exhausted(
              "cores", "needs " + cores + ", " + freeCores + " of " + capacity.cores() + " free"));
    }
    addPortShortages(candidate, shortages);
    devices.shortage(candidate).ifPresent(shortages::add);
    if (candidate.isKept()) {
      shortages.add(Obstacle.exhausted("room", "taken by a job that preempts here"));
    }
    return shortages;
  }

  /** False only where there are {@link #shortages}. */
  boolean mayFit(Capacity capacity, long wantedCpuMhz, long wantedMemoryMb) {
    return wantedCpuMhz + amount(Resource.CPU, capacity) <= capacity.cpuMhz()
        && wantedMemoryMb + memoryMb <= capacity.memoryMb();
  }

  DeviceRequest devices() {
    return devices;
  }

  /** How full CPU and memory would be with one more instance, from 0 to 2. */
  double fullness(Capacity capacity, long wantedCpuMhz, long wantedMemoryMb) {
    return (double) (wantedCpuMhz + amount(Resource.CPU, capacity)) / Math.max(1, capacity.cpuMhz())
        + (double) (wantedMemoryMb + memoryMb) / Math.max(1, capacity.memoryMb());
  }

  /** The share for a new allocation, on a node that has no {@link #shortages}. */
  Grant grant(Candidate candidate, UUID allocation) {
    return new Grant(sharesOn(candidate), diskMb, bindPorts(candidate, allocation));
  }

  private Map<String, Grant.TaskShare> sharesOn(Candidate candidate) {
    Iterator<Integer> freeCores = freeCores(candidate).iterator();
    Map<String, List<Grant.DeviceShare>> given = devices.grant(candidate);
    Map<String, Grant.TaskShare> byTask = new HashMap<>();
    for (Task task : tasks) {
      Resources asked = task.resources();
      List<Integer> reserved = new ArrayList<>();
      while (reserved.size() < asked.cores()) {
        reserved.add(freeCores.next());
      }
      long cpu = sharedCpu(asked) + asked.cores() * mhzPerCore(candidate.capacity());
      byTask.put(
          task.name(),
          new Grant.TaskShare(
              cpu,
              reserved,
              asked.memoryMb(),
              asked.memoryMaxMb(),
              given.getOrDefault(task.name(), List.of())));
    }
    return byTask;
  }

  private long amount(Resource resource, Capacity capacity) {
    return switch (resource) {
      case CPU -> cores == 0 ? cpuMhz : cpuMhz + cores * mhzPerCore(capacity);
      case MEMORY -> memoryMb;
      case DISK -> diskMb;
    };
  }

  private void addPortShortages(Candidate candidate, List<Obstacle> shortages) {
    for (Port port : staticPorts) {
      Claim holder = wantedAmong(candidate.claims().onPort(port.staticPort()));
      if (holder != null) {
        shortages.add(
            Obstacle.exhausted(
                "network: reserved port collision " + port.label() + "=" + port.staticPort(),

                // Whoever reads this may have no right to know the jobs of another namespace.
                holder.job().namespace().equals(namespace)
                    ? "held by " + holder.job().id() + "." + holder.group()
                    : "held by a job in another namespace"));
      }
    }
    int dynamic = ports.size() - staticPorts.size();
    int range = dynamicRange(candidate.capacity());
    if (dynamic > 0 && candidate.usage().heldPorts() + ports.size() > range) {
      Set<Integer> taken = new HashSet<>();
      candidate.claims().all().forEach(claim -> taken.addAll(claim.ports()));
      staticPorts.forEach(port -> taken.add(port.staticPort()));
      int lowest = candidate.capacity().minDynamicPort();
      long free = range - taken.stream().filter(n -> n >= lowest && n < lowest + range).count();
      if (dynamic > free) {
        shortages.add(
            Obstacle.exhausted(
                "network: dynamic ports",
                "needs " + dynamic + ", " + free + " of " + range + " free"));
      }
    }
  }

  /** Idle cores come before those that would mean waiting for a stopping allocation. */
  private List<Integer> freeCores(Candidate candidate) {

    return cores == 0
        ? List.of()
        : IntStream.range(0, candidate.capacity().cores())
            .filter(core -> wantedAmong(candidate.claims().onCore(core)) == null)
            .boxed()
            .sorted(Comparator.comparingInt(core -> candidate.claims().onCore(core).size()))
            .toList();
  }

  /**
   * Dynamic ports are scattered, so that a client with a stale address rarely reaches a stranger.
   * For the same reason, those of a stopping allocation are never handed on.
   */
  private List<Grant.BoundPort> bindPorts(Candidate candidate, UUID allocation) {
    var scatter =
        new SplittableRandom(
            allocation.getMostSignificantBits() * 31 + allocation.getLeastSignificantBits());
    Set<Integer> own = new HashSet<>();
    staticPorts.forEach(port -> own.add(port.staticPort()));
    List<Grant.BoundPort> bound = new ArrayList<>();
    for (PortRequest wanted : ports) {
      Port port = wanted.port();
      int value = port.isStatic() ? port.staticPort() : dynamicPort(candidate, scatter, own);
      bound.add(wanted.boundTo(candidate.node(), value));
    }
    return bound;
  }

  private static int dynamicPort(Candidate candidate, SplittableRandom scatter, Set<Integer> own) {
    int range = dynamicRange(candidate.capacity());
    for (int offset = scatter.nextInt(range); ; offset = (offset + 1) % range) {
      int port = candidate.capacity().minDynamicPort() + offset;
      if (candidate.claims().onPort(port).isEmpty() && own.add(port)) {
        return port;
      }
    }
  }

  private static @Nullable Claim wantedAmong(List<Claim> holders) {
    return holders.stream().filter(holder -> !holder.stopping()).findFirst().orElse(null);
  }

  private static int dynamicRange(Capacity capacity) {
    return Math.max(0, capacity.maxDynamicPort() - capacity.minDynamicPort() + 1);
  }

  private static long sharedCpu(Resources resources) {
    return resources.cores() > 0 ? 0 : resources.cpu();
  }

  private static long mhzPerCore(Capacity capacity) {
    return capacity.cpuMhz() / Math.max(1, capacity.cores());
  }
}
