package dev.steppe.wire.deployment;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An operator's verdicts, which {@code health_check = "manual"} waits for. */
@Wire
public record AllocationHealthRequest(
    @Nullable List<UUID> healthyAllocationIds, @Nullable List<UUID> unhealthyAllocationIds) {}
