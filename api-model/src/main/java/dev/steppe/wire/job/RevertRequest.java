package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/**
 * Makes an earlier version of a job the newest.
 *
 * @param enforcePriorVersion refuse unless this is the job's current version
 */
@Wire
public record RevertRequest(
    @Nullable Long jobVersion, @Nullable Long enforcePriorVersion, @Nullable String planDigest) {}
