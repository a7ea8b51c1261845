package dev.steppe.wire.deployment;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a change of a deployment.
 *
 * @param revertedJobVersion the stable version that failing it rolled back to, if it did
 */
@Wire
public record DeploymentWriteResponse(
    String evalId,
    long evalCreateIndex,
    long deploymentModifyIndex,
    @Nullable Long revertedJobVersion,
    long index) {}
