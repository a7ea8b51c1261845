package dev.steppe.core.plan;

import dev.steppe.core.schedule.Outcome;

/** A command's first decision, which a run commits, and the forecast of all that follows it. */
public record PlanResult(Outcome outcome, Plan plan) {}
