package dev.steppe.wire.volume;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dynamic host volume to create or register. */
@Wire(skipping = HostVolumeView.class)
public record HostVolumeSpec(
    @Nullable String id,
    @Nullable String name,
    @Nullable String namespace,
    @Nullable String pluginId,
    @Nullable String nodeId,
    @Nullable String nodePool,
    @Nullable List<VolumeConstraint> constraints,
    @Nullable List<VolumeCapabilityView> requestedCapabilities,
    long requestedCapacityMinBytes,
    long requestedCapacityMaxBytes,
    long capacityBytes,
    @Nullable Map<String, String> parameters,
    @Nullable String hostPath) {

  @Wire
  public record VolumeConstraint(
      @JsonProperty("LTarget") @Nullable String attribute,
      @JsonProperty("Operand") @Nullable String operator,
      @JsonProperty("RTarget") @Nullable String value) {}

  @Wire
  public record HostVolumeRequest(@Nullable HostVolumeSpec volume) {}
}
