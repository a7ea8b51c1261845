package dev.steppe.wire.cluster;

import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A namespace to make or change. The last two fields are refused unless they are empty. */
@Wire(skipping = NamespaceView.class)
public record NamespaceRequest(
    @Nullable String name,
    @Nullable String description,
    @Nullable Map<String, String> meta,
    @Nullable String quota,
    @Nullable Map<String, Object> capabilities,
    @Nullable Map<String, Object> nodePoolConfiguration,
    @Nullable Map<String, Object> vaultConfiguration,
    @Nullable Map<String, Object> consulConfiguration) {}
