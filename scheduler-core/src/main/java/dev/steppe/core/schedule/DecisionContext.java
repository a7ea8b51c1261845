package dev.steppe.core.schedule;

import dev.steppe.core.cluster.JobKey;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * All that a decision takes from outside.
 *
 * @param watchingSince since when the control plane has been able to see health; no deadline counts
 *     the time before it
 * @param ids gives the IDs of new allocations and deployments
 * @param checkpoint is called again and again while deciding, and may throw to end the work
 * @param quotas asked only when a system job would spread to another node
 */
public record DecisionContext(
    Instant now,
    Instant watchingSince,
    Supplier<UUID> ids,
    Runnable checkpoint,
    OtherJobs others,
    Function<JobKey, Optional<Allowance>> quotas) {

  /** For a decision that is always taken to its end. */
  public DecisionContext(Instant now, Instant watchingSince, Supplier<UUID> ids) {
    this(now, watchingSince, ids, () -> {}, OtherJobs.UNSEEN, _ -> Optional.empty());
  }

  public DecisionContext withCheckpoint(Runnable checkpoint) {
    return new DecisionContext(now, watchingSince, ids, checkpoint, others, quotas);
  }

  public DecisionContext withOthers(OtherJobs others) {
    return new DecisionContext(now, watchingSince, ids, checkpoint, others, quotas);
  }

  public DecisionContext withQuotas(Function<JobKey, Optional<Allowance>> quotas) {
    return new DecisionContext(now, watchingSince, ids, checkpoint, others, quotas);
  }
}
