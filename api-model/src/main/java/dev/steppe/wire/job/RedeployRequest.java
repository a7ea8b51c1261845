package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** Replaces every instance of a job. */
@Wire
public record RedeployRequest(@Nullable String planDigest) {}
