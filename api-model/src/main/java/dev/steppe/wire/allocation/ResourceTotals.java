package dev.steppe.wire.allocation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;

/** Resources in Nomad's older, flat shape, which its CLI still reads. */
@Wire
public record ResourceTotals(
    @JsonProperty("CPU") long cpu,
    int cores,
    long memoryMb,
    long memoryMaxMb,
    long diskMb,
    List<AllocatedResources.NetworkView> networks) {}
