package dev.steppe.wire.volume;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A CSI volume to create or register. */
@Wire(skipping = CsiVolumeView.class)
public record CsiVolumeSpec(
    @Nullable String id,
    @Nullable String name,
    @Nullable String namespace,
    @Nullable String pluginId,
    @Nullable String externalId,
    @Nullable List<VolumeCapabilityView> requestedCapabilities,
    long requestedCapacityMin,
    long requestedCapacityMax,
    @Nullable TopologyRequest requestedTopologies,
    @Nullable CsiMountOptions mountOptions,
    @Nullable Map<String, String> secrets,
    @Nullable Map<String, String> parameters,
    @Nullable Map<String, String> context,
    @Nullable String snapshotId,
    @Nullable String cloneId) {

  @Wire
  public record TopologyRequest(
      @Nullable List<TopologyView> required, @Nullable List<TopologyView> preferred) {}

  @Wire
  public record CsiMountOptions(
      @JsonProperty("FSType") @Nullable String fsType, @Nullable List<String> mountFlags) {}

  @Wire
  public record CsiVolumesRequest(@Nullable List<CsiVolumeSpec> volumes) {}

  /** Without its secrets. */
  @Override
  public String toString() {
    return "CSI volume " + id;
  }
}
