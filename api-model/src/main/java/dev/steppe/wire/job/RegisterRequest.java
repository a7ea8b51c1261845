package dev.steppe.wire.job;

import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/**
 * A job to run.
 *
 * @param enforceIndex refuse unless the job's index is {@code jobModifyIndex}; 0 means a new job
 * @param planDigest (Steppe) refuse with 409 unless planning again gives this digest
 */
@Wire
public record RegisterRequest(
    @Nullable JobDocument job,
    @Nullable Submission submission,
    boolean enforceIndex,
    long jobModifyIndex,
    boolean preserveCounts,
    boolean preserveResources,
    int evalPriority,
    @Nullable String planDigest) {}
