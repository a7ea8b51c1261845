package dev.steppe.core.simulation;

import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Outcome;
import org.jspecify.annotations.Nullable;

/** One call of the scheduler, with all that it was given. */
public record Decision(
    @Nullable JobState before,
    Command command,
    Fleet fleet,
    DecisionContext context,
    Outcome outcome) {}
