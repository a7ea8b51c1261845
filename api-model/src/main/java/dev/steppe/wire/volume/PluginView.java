package dev.steppe.wire.volume;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A CSI plugin, and the tasks that run it. */
@Wire
public record PluginView(
    String id,
    String provider,
    String version,
    boolean controllerRequired,
    int controllersHealthy,
    int controllersExpected,
    int nodesHealthy,
    int nodesExpected,
    Map<String, PluginTaskView> controllers,
    Map<String, PluginTaskView> nodes,
    List<AllocationView> allocations) {

  @Wire
  public record PluginTaskView(
      String pluginId,
      String allocId,
      boolean healthy,
      String healthDescription,
      @Nullable PluginControllerInfo controllerInfo,
      @Nullable PluginNodeInfo nodeInfo) {}

  @Wire
  public record PluginControllerInfo(
      boolean supportsCreateDelete,
      boolean supportsAttachDetach,
      boolean supportsReadOnlyAttach,
      boolean supportsClone) {}

  @Wire
  public record PluginNodeInfo(
      String id,
      long maxVolumes,
      TopologyView accessibleTopology,
      boolean requiresNodeStageVolume) {}
}
