package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;

/**
 * The child that a dispatch or a forced periodic launch made.
 *
 * @param evalId empty if the idempotency token had been used before
 */
@Wire
public record DispatchResponse(
    String dispatchedJobId, String evalId, long evalCreateIndex, long jobCreateIndex, long index) {}
