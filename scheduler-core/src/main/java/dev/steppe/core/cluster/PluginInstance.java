package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A task that is a CSI plugin, as its node last found it.
 *
 * @param problem why it does not work; empty if it does
 * @param provider the name that the plugin gives itself
 * @param controller null unless the task is a controller
 * @param node null unless the task mounts volumes
 */
public record PluginInstance(
    String plugin,
    UUID allocation,
    String task,
    String problem,
    String provider,
    String version,
    @Nullable ControllerService controller,
    @Nullable NodeService node) {

  /** The capabilities are named as in the CSI specification. */
  public record ControllerService(List<String> capabilities) {
    public ControllerService {
      capabilities = capabilities.stream().sorted().toList();
    }

    public boolean attaches() {
      return capabilities.contains("PUBLISH_UNPUBLISH_VOLUME");
    }

    public boolean creates() {
      return capabilities.contains("CREATE_DELETE_VOLUME");
    }
  }

  /**
   * What the plugin says of its node.
   *
   * @param id what the storage provider calls the node
   * @param maxVolumes 0 if there is no limit
   * @param stages whether a volume is mounted once for the node before it is for an allocation
   */
  public record NodeService(
      String id, long maxVolumes, Map<String, String> topology, boolean stages) {
    public NodeService {
      topology = Copy.sorted(topology);
    }
  }

  public boolean healthy() {
    return problem.isEmpty();
  }
}
