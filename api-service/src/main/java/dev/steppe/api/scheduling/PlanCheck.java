package dev.steppe.api.scheduling;

import dev.steppe.core.placement.Fleet;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.plan.Warning;
import java.util.List;

/**
 * Looks at what a plan's job depends on outside the scheduler. It has no part in the plan's digest.
 */
public interface PlanCheck {
  /** Called outside any transaction, so it may ask a node. */
  List<Warning> warningsAbout(Plan plan, Fleet fleet);
}
