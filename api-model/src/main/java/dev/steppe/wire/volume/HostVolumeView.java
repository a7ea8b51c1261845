package dev.steppe.wire.volume;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/** A dynamic host volume. */
@Wire
public record HostVolumeView(
    String id,
    String name,
    String namespace,
    String pluginId,
    String nodeId,
    String nodePool,
    List<HostVolumeSpec.VolumeConstraint> constraints,
    List<VolumeCapabilityView> requestedCapabilities,
    long capacityBytes,
    Map<String, String> parameters,
    String hostPath,
    String state,
    List<AllocationView> allocations,
    long createIndex,
    long modifyIndex,
    long createTime,
    long modifyTime) {

  @Wire
  public record HostVolumeResponse(HostVolumeView volume) {}
}
