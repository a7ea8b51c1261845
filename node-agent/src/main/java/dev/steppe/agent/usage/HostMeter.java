package dev.steppe.agent.usage;

import static dev.steppe.agent.usage.AllocationMeter.PERCENT;

import com.sun.management.OperatingSystemMXBean;
import dev.steppe.agent.host.Machine;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.node.HostStats;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Measures what is in use on this machine. */
public final class HostMeter {
  private static final long KILOBYTE = 1024;
  private static final Path CPU_TIMES = Path.of("/proc/stat");

  /** The clock ticks that a core has spent. */
  private record Ticks(long user, long system, long idle, long all) {
    /** The columns are user, nice, system, idle, iowait, irq, softirq and steal. */
    static Ticks of(String[] line) {
      long[] spent = Arrays.stream(line, 1, 9).mapToLong(Long::parseLong).toArray();
      return new Ticks(
          spent[0] + spent[1], spent[2], spent[3] + spent[4], Arrays.stream(spent).sum());
    }

    HostStats.HostCpuStats since(Ticks before, String name) {
      double elapsed = Math.max(1, all - before.all) / PERCENT;
      return new HostStats.HostCpuStats(
          name,
          (user - before.user) / elapsed,
          (system - before.system) / elapsed,
          (idle - before.idle) / elapsed,
          (all - idle - (before.all - before.idle)) / elapsed);
    }
  }

  private HostMeter() {}

  /** The disk is the one that holds {@code folder}. */
  public static HostStats measure(NodeProfile.Capacity node, Path folder)
      throws IOException, InterruptedException {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    Map<String, Ticks> before = ticks();
    Thread.sleep(AllocationMeter.SAMPLE);
    List<HostStats.HostCpuStats> cores = new ArrayList<>();
    ticks().forEach((name, now) -> cores.add(now.since(before.getOrDefault(name, now), name)));
    double load =
        cores.stream()
            .mapToDouble(core -> core.totalPercent() / PERCENT)
            .average()
            .orElseGet(() -> Math.max(0, system.getCpuLoad()));
    long total = system.getTotalMemorySize();
    long free = system.getFreeMemorySize();
    long available =
        Math.min(
            total,
            Machine.number("/proc/meminfo", "MemAvailable:\\s*(\\d+)")
                .map(kb -> kb * KILOBYTE)
                .orElse(free));
    HostStats.HostDiskStats disk = disk(folder);
    return new HostStats(
        new HostStats.HostMemoryStats(total, available, total - available, free),
        cores,
        load * node.cpuMhz(),
        List.of(disk),
        disk,
        Machine.number("/proc/uptime", "(\\d+)").orElse(0L),
        WireJson.unixNanos(Instant.now()));
  }

  /** By core. Only Linux tells. */
  private static Map<String, Ticks> ticks() throws IOException {
    Map<String, Ticks> cores = new LinkedHashMap<>();
    if (Files.isReadable(CPU_TIMES)) {
      Files.readAllLines(CPU_TIMES).stream()
          .filter(line -> line.matches("cpu\\d+ .*"))
          .map(line -> line.split(" +"))
          .forEach(line -> cores.put(line[0], Ticks.of(line)));
    }
    return cores;
  }

  private static HostStats.HostDiskStats disk(Path folder) throws IOException {
    FileStore store = Files.getFileStore(folder);
    Path mount = folder;
    for (Path above = folder.getParent();
        above != null && Files.getFileStore(above).equals(store);
        above = above.getParent()) {
      mount = above;
    }
    long used = store.getTotalSpace() - store.getUnallocatedSpace();
    // As df counts, without the blocks that only root may use.
    double percent = used * PERCENT / Math.max(1, used + store.getUsableSpace());
    return new HostStats.HostDiskStats(
        store.name(),
        mount.toString(),
        store.getTotalSpace(),
        used,
        store.getUsableSpace(),
        percent);
  }
}
