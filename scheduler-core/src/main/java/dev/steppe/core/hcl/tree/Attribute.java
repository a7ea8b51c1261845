package dev.steppe.core.hcl.tree;

import dev.steppe.core.hcl.source.Range;
import dev.steppe.core.hcl.value.Value;

/**
 * {@code name = value}.
 *
 * @param failed its expression has an error that is already reported, and the value is null; a
 *     reader should neither check the value nor call the attribute missing
 */
public record Attribute(
    String name, Value value, Range nameRange, Range valueRange, boolean failed) {}
