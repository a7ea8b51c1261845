package dev.steppe.agent.listener;

import com.sun.management.OperatingSystemMXBean;
import dev.steppe.agent.allocation.AllocationControl;
import dev.steppe.agent.allocation.NodeAllocations;
import dev.steppe.agent.driver.Usage;
import dev.steppe.agent.host.Machine;
import dev.steppe.core.cluster.NodeProfile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What an allocation and the node use now, measured when asked, in Nomad's shapes. */
record StatsRoutes(NodeAllocations allocations) {
  private static final Duration SAMPLE = Duration.ofMillis(250);
  private static final double PERCENT = 100;
  private static final long KILOBYTE = 1024;

  void ofAllocation(AllocationControl allocation, Exchange exchange)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    Map<String, Usage> before = allocation.usage();
    Thread.sleep(before.isEmpty() ? Duration.ZERO : SAMPLE);
    double elapsed = Math.max(1, System.nanoTime() - began);
    Map<String, Object> tasks = new TreeMap<>();
    double allCores = 0;
    long allBytes = 0;
    for (var task : allocation.usage().entrySet()) {
      Usage now = task.getValue();
      double cores =
          Math.max(
              0,
              now.cpu().minus(before.getOrDefault(task.getKey(), now).cpu()).toNanos() / elapsed);
      tasks.put(
          task.getKey(),
          Map.of("ResourceUsage", usage(cores, now.memoryBytes()), "Timestamp", timestamp()));
      allCores += cores;
      allBytes += now.memoryBytes();
    }
    exchange.answer(
        Map.of(
            "ResourceUsage", usage(allCores, allBytes), "Tasks", tasks, "Timestamp", timestamp()));
  }

  void ofNode(Exchange exchange) throws IOException, InterruptedException {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    // Each call measures from the one before.
    double _ = system.getCpuLoad();
    Thread.sleep(SAMPLE);
    double load = Math.max(0, system.getCpuLoad());
    long total = system.getTotalMemorySize();
    long free = system.getFreeMemorySize();
    long available =
        Math.min(
            total,
            Machine.number("/proc/meminfo", "MemAvailable:\\s*(\\d+)")
                .map(kb -> kb * KILOBYTE)
                .orElse(free));
    Map<String, Object> disk = disk(allocations.folder());
    exchange.answer(
        Map.of(
            "Memory",
                Map.of(
                    "Total",
                    total,
                    "Available",
                    available,
                    "Used",
                    total - available,
                    "Free",
                    free),
            "CPUTicksConsumed", load * allocations.node().capacity().cpuMhz(),
            "DiskStats", List.of(disk),
            "AllocDirStats", disk,
            "Uptime", Machine.number("/proc/uptime", "(\\d+)").orElse(0L),
            "Timestamp", timestamp()));
  }

  private Map<String, Object> usage(double cores, long memoryBytes) {
    NodeProfile.Capacity node = allocations.node().capacity();
    return Map.of(
        "CpuStats",
        Map.of(
            "Percent",
            cores * PERCENT,
            "TotalTicks",
            cores * node.cpuMhz() / node.cores(),
            "Measured",
            List.of("Percent")),
        "MemoryStats",
        Map.of("RSS", memoryBytes, "Measured", List.of("RSS")));
  }

  private static Map<String, Object> disk(Path folder) throws IOException {
    FileStore store = Files.getFileStore(folder);
    long used = store.getTotalSpace() - store.getUnallocatedSpace();
    return Map.of(
        "Device", store.name(),
        "Size", store.getTotalSpace(),
        "Used", used,
        "Available", store.getUsableSpace(),
        "UsedPercent", used * PERCENT / Math.max(1, store.getTotalSpace()));
  }

  private static long timestamp() {
    return Duration.between(Instant.EPOCH, Instant.now()).toNanos();
  }
}
