package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Launches a child of a parameterized job.
 *
 * @param payload in Base64
 * @param priority the child's priority, or 0 for its parent's
 */
@Wire
public record DispatchRequest(
    @Nullable Map<String, String> meta,
    @Nullable String payload,
    @Nullable String idPrefixTemplate,
    int priority,
    @Nullable String planDigest) {}
