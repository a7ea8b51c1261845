package dev.steppe.api.scheduling;

import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Outcome;

/** A decision that is to be committed, what it was taken on, and in whose name. */
record PendingDecision(JobSnapshot snapshot, Decision decision, Caller caller) {
  /** What became of a decision. */
  sealed interface Fate {
    /** Throws the reason if the decision was not committed. */
    CommandResult applied();
  }

  record Committed(CommandResult applied) implements Fate {}

  /** Nothing of it was written, and the rest of its commit went ahead. */
  record Rejected(RuntimeException reason) implements Fate {
    @Override
    public CommandResult applied() {
      throw reason;
    }
  }

  JobKey key() {
    return snapshot.key();
  }

  Outcome outcome() {
    return decision.outcome();
  }

  Fleet fleetAfter() {
    return snapshot.fleet().apply(outcome().allocations());
  }

  boolean purges() {
    return decision.extra(Decision.Purge.class).isPresent();
  }

  /** Whether anything but the job's source text is to be written. */
  boolean changesJob() {
    StoredJob job = snapshot.job();
    return job == null
        || outcome().changed()
        || outcome().state().status() != job.status()
        || purges();
  }

  /**
   * A launch also rests on its parent and its siblings, which others in the commit could change,
   * and a warrant on its proposal.
   */
  boolean canShareCommit() {
    return decision.extras().stream()
        .noneMatch(extra ->
            extra instanceof Decision.Launch
                || extra instanceof Decision.Once
                || extra instanceof Decision.Warranted);
  }
}
