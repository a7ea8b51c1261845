package dev.steppe.cli.role;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a node advertises, where that should differ from what the machine has. */
final class CapacityFlags {
  @Option(
      names = "-node-cpu",
      paramLabel = "MHZ",
      converter = FlagTypes.Amount.class,
      description = "The CPU that a node advertises. Default: the machine's.")
  @Nullable Integer cpuMhz;

  @Option(
      names = "-node-memory",
      paramLabel = "MB",
      converter = FlagTypes.Amount.class,
      description = "The memory that a node advertises. Default: the machine's.")
  @Nullable Integer memoryMb;

  @Option(
      names = "-node-disk",
      paramLabel = "MB",
      converter = FlagTypes.Amount.class,
      description = "The disk that a node advertises. Default: its file system's size.")
  @Nullable Integer diskMb;

  Map<String, Object> properties() {
    var properties = new HashMap<String, Object>();
    if (cpuMhz != null) {
      properties.put("steppe.agent.cpu-mhz", cpuMhz);
    }
    if (memoryMb != null) {
      properties.put("steppe.agent.memory-mb", memoryMb);
    }
    if (diskMb != null) {
      properties.put("steppe.agent.disk-mb", diskMb);
    }
    return properties;
  }
}
