package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a change of a job: register, stop, scale, revert, redeploy or evaluate.
 *
 * @param evalId empty if there is nothing to follow, as for a periodic or parameterized job
 * @param warnings text for people; says so when there were no changes
 * @param noChanges (Steppe) the request changed nothing
 * @param jobVersion (Steppe) the job's version afterwards; null if the job does not exist
 * @param deploymentId (Steppe) the deployment to follow, or empty
 */
@Wire
public record JobWriteResponse(
    String evalId,
    long evalCreateIndex,
    long jobModifyIndex,
    long index,
    String warnings,
    boolean noChanges,
    @Nullable Long jobVersion,
    String deploymentId) {}
