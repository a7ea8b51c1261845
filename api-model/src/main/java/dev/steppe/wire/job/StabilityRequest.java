package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;

/** Says whether a failed deployment may revert to a version. */
@Wire
public record StabilityRequest(long jobVersion, boolean stable) {}
