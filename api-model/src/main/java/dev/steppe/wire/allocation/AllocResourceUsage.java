package dev.steppe.wire.allocation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/** What an allocation's running tasks use now, together and by name. */
@Wire
public record AllocResourceUsage(
    ResourceUsage resourceUsage, Map<String, TaskResourceUsage> tasks, long timestamp) {

  /** What one task uses. */
  @Wire
  public record TaskResourceUsage(ResourceUsage resourceUsage, long timestamp) {}

  /** CPU and memory. */
  @Wire
  public record ResourceUsage(CpuStats cpuStats, MemoryStats memoryStats) {}

  /** {@code percent} is 100 for each busy core, and {@code totalTicks} is the same in MHz. */
  @Wire
  public record CpuStats(double percent, double totalTicks, List<String> measured) {}

  /** In bytes. */
  @Wire
  public record MemoryStats(@JsonProperty("RSS") long rss, List<String> measured) {}
}
