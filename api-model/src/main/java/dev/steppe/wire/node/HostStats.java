package dev.steppe.wire.node;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is in use on a node now. An older agent says nothing of each core. */
@Wire
public record HostStats(
    HostMemoryStats memory,
    @JsonProperty("CPU") @Nullable List<HostCpuStats> cores,
    @JsonProperty("CPUTicksConsumed") double cpuTicksConsumed,
    List<HostDiskStats> diskStats,
    HostDiskStats allocDirStats,
    long uptime,
    long timestamp) {

  /** In bytes. */
  @Wire
  public record HostMemoryStats(long total, long available, long used, long free) {}

  /** How one core spent its time, in percent. */
  @Wire
  public record HostCpuStats(
      @JsonProperty("CPU") String name,
      double user,
      double system,
      double idle,
      double totalPercent) {}

  /** One file system, in bytes. */
  @Wire
  public record HostDiskStats(
      String device,
      @Nullable String mountpoint,
      long size,
      long used,
      long available,
      double usedPercent) {}
}
