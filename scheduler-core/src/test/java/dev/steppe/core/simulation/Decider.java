package dev.steppe.core.simulation;

import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.schedule.Scheduler;
import org.jspecify.annotations.Nullable;

/** The scheduler as the simulated server calls it, so that a test can wrap it. */
@FunctionalInterface
public interface Decider {

  Decider REAL = Scheduler::decide;

  Outcome decide(@Nullable JobState state, Command command, Fleet fleet, DecisionContext context);
}
