package dev.steppe.api.task;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shapes of what a node answers, for the OpenAPI document. The server relays them unread. */
final class NodeResponses {
  private NodeResponses() {}

  @Wire
  record Done() {}

  @Wire
  record AllocFileInfo(
      String name,
      boolean isDir,
      long size,
      String fileMode,
      Instant modTime,
      @Nullable String contentType) {}

  @Wire
  record StreamFrame(
      @Nullable String file,
      @Nullable String data,
      @Nullable Long offset,
      @Nullable String fileEvent) {}

  @Wire
  record AllocResourceUsage(
      ResourceUsage resourceUsage, Map<String, TaskResourceUsage> tasks, long timestamp) {}

  @Wire
  record TaskResourceUsage(ResourceUsage resourceUsage, long timestamp) {}

  @Wire
  record ResourceUsage(CpuStats cpuStats, MemoryStats memoryStats) {}

  @Wire
  record CpuStats(double percent, double totalTicks, List<String> measured) {}

  @Wire
  record MemoryStats(@JsonProperty("RSS") long rss, List<String> measured) {}

  @Wire
  record HostStats(
      HostMemoryStats memory,
      @JsonProperty("CPUTicksConsumed") double cpuTicksConsumed,
      List<HostDiskStats> diskStats,
      HostDiskStats allocDirStats,
      long uptime,
      long timestamp) {}

  @Wire
  record HostMemoryStats(long total, long available, long used, long free) {}

  @Wire
  record HostDiskStats(String device, long size, long used, long available, double usedPercent) {}
}
