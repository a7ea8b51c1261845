package dev.steppe.agent.usage;

import dev.steppe.agent.allocation.AllocationControl;
import dev.steppe.agent.driver.Usage;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.wire.allocation.AllocResourceUsage;
import dev.steppe.wire.json.WireJson;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Measures what an allocation's tasks use, from the moment that it is made. */
public final class AllocationMeter {
  /** For how long CPU is measured. */
  static final Duration SAMPLE = Duration.ofMillis(250);

  static final double PERCENT = 100;

  /** What a task has used in all, and how many cores it kept busy during the sample. */
  record TaskUse(Usage total, double cores) {}

  private final AllocationControl allocation;
  private final Map<String, Usage> before;
  private final long began;

  AllocationMeter(AllocationControl allocation) throws IOException, InterruptedException {
    this.allocation = allocation;
    this.before = allocation.usage();
    this.began = System.nanoTime();
  }

  public static AllocResourceUsage measure(AllocationControl allocation, NodeProfile.Capacity node)
      throws IOException, InterruptedException {
    var meter = new AllocationMeter(allocation);
    Thread.sleep(meter.before.isEmpty() ? Duration.ZERO : SAMPLE);
    Map<String, TaskUse> uses = meter.read();
    long now = WireJson.unixNanos(Instant.now());
    Map<String, AllocResourceUsage.TaskResourceUsage> tasks = new TreeMap<>();
    uses.forEach((task, use) ->
        tasks.put(task, new AllocResourceUsage.TaskResourceUsage(sum(List.of(use), node), now)));
    return new AllocResourceUsage(sum(uses.values(), node), tasks, now);
  }

  /** By task, for those that have a process. */
  Map<String, TaskUse> read() throws IOException, InterruptedException {
    Map<String, Usage> after = allocation.usage();
    double elapsed = Math.max(1, System.nanoTime() - began);
    Map<String, TaskUse> uses = new TreeMap<>();
    after.forEach((task, now) -> {
      Duration spent = now.cpu().minus(before.getOrDefault(task, now).cpu());
      uses.put(task, new TaskUse(now, Math.max(0, spent.toNanos() / elapsed)));
    });
    return uses;
  }

  static double coreMhz(NodeProfile.Capacity node) {
    return (double) node.cpuMhz() / node.cores();
  }

  private static AllocResourceUsage.ResourceUsage sum(
      Collection<TaskUse> uses, NodeProfile.Capacity node) {
    double cores = uses.stream().mapToDouble(TaskUse::cores).sum();
    return new AllocResourceUsage.ResourceUsage(
        new AllocResourceUsage.CpuStats(cores * PERCENT, cores * coreMhz(node), List.of("Percent")),
        new AllocResourceUsage.MemoryStats(
            uses.stream().mapToLong(use -> use.total().memoryBytes()).sum(), List.of("RSS")));
  }
}
