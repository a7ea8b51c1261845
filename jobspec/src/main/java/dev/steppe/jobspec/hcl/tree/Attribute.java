package dev.steppe.jobspec.hcl.tree;

import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.value.Value;

/**
 * {@code name = value}.
 *
 * @param failed its expression has an error that is already reported, and the value is null; a
 *     reader should neither check the value nor call the attribute missing
 */
public record Attribute(
    String name, Value value, Range nameRange, Range valueRange, boolean failed) {}
