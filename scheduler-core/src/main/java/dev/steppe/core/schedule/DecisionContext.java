package dev.steppe.core.schedule;

import java.time.Instant;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * All that a decision takes from outside.
 *
 * @param watchingSince since when the control plane has been able to see health; no deadline counts
 *     the time before it
 * @param ids gives the IDs of new allocations and deployments
 * @param checkpoint is called again and again while deciding, and may throw to end the work
 */
public record DecisionContext(
    Instant now, Instant watchingSince, Supplier<UUID> ids, Runnable checkpoint, OtherJobs others) {

  /** For a decision that is always taken to its end. */
  public DecisionContext(Instant now, Instant watchingSince, Supplier<UUID> ids) {
    this(now, watchingSince, ids, () -> {}, OtherJobs.UNSEEN);
  }

  public DecisionContext withCheckpoint(Runnable checkpoint) {
    return new DecisionContext(now, watchingSince, ids, checkpoint, others);
  }

  public DecisionContext withOthers(OtherJobs others) {
    return new DecisionContext(now, watchingSince, ids, checkpoint, others);
  }
}
