package dev.steppe.api.http.job;

import dev.steppe.api.http.json.JobDocument;
import dev.steppe.api.http.json.Wire;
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
