package dev.steppe.wire.volume;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/** A CSI volume, without its secrets. */
@Wire
public record CsiVolumeView(
    String id,
    String name,
    String namespace,
    String pluginId,
    String externalId,
    String provider,
    String providerVersion,
    long capacity,
    long requestedCapacityMin,
    long requestedCapacityMax,
    List<VolumeCapabilityView> requestedCapabilities,
    CsiVolumeSpec.TopologyRequest requestedTopologies,
    List<TopologyView> topologies,
    CsiVolumeSpec.CsiMountOptions mountOptions,
    Map<String, String> parameters,
    Map<String, String> context,
    String snapshotId,
    String cloneId,
    String accessMode,
    String attachmentMode,
    boolean schedulable,
    boolean controllerRequired,
    int controllersHealthy,
    int controllersExpected,
    int nodesHealthy,
    int nodesExpected,
    List<VolumeClaimView> claims,
    List<AllocationView> allocations,
    long createIndex,
    long modifyIndex,
    long createTime,
    long modifyTime) {

  @Wire
  public record VolumeClaimView(
      String allocId, String nodeId, boolean writes, String state, String problem) {}

  @Wire
  public record CsiVolumesResponse(List<CsiVolumeView> volumes) {}
}
