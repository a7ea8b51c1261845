package dev.steppe.wire.plan;

import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/**
 * A job to plan, with the options that running it would take.
 *
 * @param diff whether to answer with the field-by-field difference
 * @param enforceIndex (Steppe) refuse unless the job's index is {@code jobModifyIndex}
 * @param planDigest (Steppe) refuse with 409 unless the plan that this stands for still holds
 */
@Wire(skipping = RegisterRequest.class)
public record PlanRequest(
    @Nullable JobDocument job,
    boolean diff,
    boolean preserveCounts,
    boolean preserveResources,
    boolean enforceIndex,
    long jobModifyIndex,
    @Nullable String planDigest) {}
