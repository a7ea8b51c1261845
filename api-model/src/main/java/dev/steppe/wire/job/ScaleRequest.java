package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sets the count of one group, or with no count only records an event.
 *
 * @param target names the group under the key {@code Group}
 * @param policyOverride lets the count leave the bounds of the group's {@code scaling} block
 * @param jobModifyIndex unless 0, refuse if the job's index is another
 */
@Wire
public record ScaleRequest(
    @Nullable Integer count,
    @Nullable Map<String, String> target,
    @Nullable String message,
    @Nullable Map<String, Object> meta,
    boolean error,
    boolean policyOverride,
    long jobModifyIndex,
    @Nullable String planDigest) {}
