package dev.steppe.wire.node;

import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pool to make or change. The fields after {@code Meta} are refused unless they are empty. */
@Wire(skipping = NodePoolView.class)
public record NodePoolRequest(
    @Nullable String name,
    @Nullable String description,
    @Nullable Map<String, String> meta,
    @Nullable Map<String, Object> schedulerConfiguration,
    @Nullable String nodeIdentityTtl) {}
