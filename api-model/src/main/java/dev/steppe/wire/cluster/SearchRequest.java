package dev.steppe.wire.cluster;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/**
 * Looks for IDs that start with a prefix.
 *
 * @param context one kind of thing, such as {@code jobs} or {@code allocs}, or {@code all}
 */
@Wire
public record SearchRequest(@Nullable String prefix, @Nullable String context) {}
