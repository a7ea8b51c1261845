package dev.steppe.agent.host;

import dev.steppe.agent.storage.DataFolder;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.NodeDevice;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * The devices that a node offers: those that are listed, and the GPUs that are found. While {@code
 * nvidia-smi} fails, those that it last found stand, so that doubt makes the node unfit for no job.
 */
final class NodeDevices {
  private static final Logger log = LoggerFactory.getLogger(NodeDevices.class);

  private record Found(List<NodeDevice> gpus) {}

  private final NodeProfileSettings settings;
  private final Path file;
  private List<NodeDevice> gpus = List.of();
  private boolean settled;
  private boolean warned;

  NodeDevices(NodeProfileSettings settings, DataFolder data) {
    this.settings = settings;
    this.file = data.state().resolve("gpus.json");
    this.settled = settings.nvidiaSmi().isEmpty();
  }

  /** A listed device takes the place of a GPU with its ID. */
  List<NodeDevice> all() {
    return Stream.concat(
            settings.devices().entrySet().stream()
                .map(each -> each.getValue().toDevice(each.getKey())),
            gpus.stream().filter(gpu -> !settings.devices().containsKey(gpu.id())))
        .toList();
  }

  /** Asks until it has had an answer. */
  void look() throws InterruptedException {
    if (settled) {
      return;
    }
    try {
      gpus = NvidiaSmi.gpus(settings.nvidiaSmi());
      if (!gpus.equals(saved())) {
        Disk.replace(file, Protocol.encode(new Found(gpus)));
      }
      settled = true;
    } catch (IOException e) {
      if (!warned) {
        log.warn("Cannot ask {} for GPUs yet: {}", settings.nvidiaSmi(), e.getMessage());
      }
      warned = true;
      gpus = saved();
    }
  }

  private List<NodeDevice> saved() {
    try {
      return Protocol.decode(Files.readAllBytes(file), Found.class).gpus();
    } catch (IOException | JacksonException none) {
      return List.of();
    }
  }
}
