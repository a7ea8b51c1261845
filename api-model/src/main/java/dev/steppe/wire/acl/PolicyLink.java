package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** One of a role's policies. */
@Wire
public record PolicyLink(@Nullable String name) {}
