package dev.steppe.core.cluster;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The share of a node that one allocation holds until its processes have exited. */
public record Grant(Map<String, TaskShare> tasks, long diskMb, List<BoundPort> ports) {

  /** One task's share; {@code cpuMhz} includes the worth of its reserved cores. */
  public record TaskShare(long cpuMhz, List<Integer> cores, long memoryMb, long memoryMaxMb) {
    public TaskShare {
      cores = List.copyOf(cores);
    }
  }

  /** A host port. {@code to} is the port inside the task's network, or 0 if it is the same. */
  public record BoundPort(String label, String address, int value, int to) {}

  public Grant {
    tasks = Collections.unmodifiableMap(new TreeMap<>(tasks));
    ports = List.copyOf(ports);
  }

  public long cpuMhz() {
    return tasks.values().stream().mapToLong(TaskShare::cpuMhz).sum();
  }

  public long memoryMb() {
    return tasks.values().stream().mapToLong(TaskShare::memoryMb).sum();
  }

  public Optional<BoundPort> port(String label) {
    return ports.stream().filter(port -> port.label().equals(label)).findFirst();
  }
}
