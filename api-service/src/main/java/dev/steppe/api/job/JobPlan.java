package dev.steppe.api.job;

import dev.steppe.core.plan.Plan;

/**
 * A plan to review.
 *
 * @param jobModifyIndex the job's index when it was planned, or 0 if it did not exist
 * @param digest what a caller presents to have this plan applied or refused
 * @param changesJob whether it alters what the job is, and not only what is missing of it
 */
public record JobPlan(
    Plan plan, long jobModifyIndex, String digest, boolean changesJob, boolean needsApproval) {}
