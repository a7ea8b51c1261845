package dev.steppe.api.http.job;

import dev.steppe.api.http.json.Wire;

/** Says whether a failed deployment may revert to a version. */
@Wire
public record StabilityRequest(long jobVersion, boolean stable) {}
