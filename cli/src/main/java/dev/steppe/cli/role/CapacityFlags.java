package dev.steppe.cli.role;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a node advertises, beyond or instead of what the machine has. */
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

  @Option(
      names = "-host-volume",
      paramLabel = "NAME=PATH[:ro]",
      description = "A file or folder that tasks may mount, read-only with :ro.")
  Map<String, String> hostVolumes = new LinkedHashMap<>();

  Map<String, Object> properties() {
    var properties = new HashMap<String, Object>();
    hostVolumes.forEach((name, path) ->
        properties.put(
            "steppe.agent.host-volumes[" + name + "]", Path.of(path).toAbsolutePath().toString()));
    ConfigFlags.put(properties, "steppe.agent.cpu-mhz", cpuMhz);
    ConfigFlags.put(properties, "steppe.agent.memory-mb", memoryMb);
    ConfigFlags.put(properties, "steppe.agent.disk-mb", diskMb);
    return properties;
  }
}
