package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.Evaluation;
import dev.steppe.api.evaluation.Evaluations;
import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Job;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Records the decisions that an operator would want to find. Mere bookkeeping leaves no record. */
@Component
class EvaluationWriter {
  private final Evaluations evaluations;

  EvaluationWriter(Evaluations evaluations) {
    this.evaluations = evaluations;
  }

  /** Returns the evaluation that blocks the job from now on, if any does. */
  @Nullable UUID write(
      Commit commit, UUID id, long jobModifyIndex, JobSnapshot snapshot, Decision decision) {
    StoredJob before = snapshot.job();
    UUID blockedBefore = before == null ? null : before.blockedBy();
    Outcome outcome = decision.outcome();
    boolean sameQueue =
        before != null
            && before.memory().queued().equals(outcome.state().memory().queued())
            && before.memory().queuedFor().equals(outcome.state().memory().queuedFor());
    if (!decision.requested()
        && outcome.actions().isEmpty()
        && outcome.versions().stream().allMatch(JobVersion::stable)
        && sameQueue) {
      return blockedBefore;
    }
    if (decision.extra(Decision.Purge.class).isPresent()) {
      evaluations.deleteOfJob(commit, snapshot.key());
    } else if (blockedBefore != null) {
      evaluations
          .find(blockedBefore)
          .ifPresent(old -> evaluations.save(commit, old.value().superseded()));
    }
    UUID blocked = outcome.unplaced().isEmpty() ? null : UUID.randomUUID();
    Job job = outcome.state().current().job();
    var evaluation =
        new Evaluation(
            id,
            snapshot.key(),
            job.type(),
            job.priority(),
            decision.trigger(),
            Evaluation.Status.COMPLETE,
            jobModifyIndex,
            deploymentToFollow(decision),
            blocked,
            null,
            outcome.unplaced());
    evaluations.add(commit, evaluation);
    if (blocked != null) {
      evaluations.add(commit, evaluation.waiting(blocked));
    }
    return blocked;
  }

  /** Clients fail if the deployment named here does, so a stop that ends one must not name it. */
  private static @Nullable UUID deploymentToFollow(Decision decision) {
    Deployment deployment = decision.outcome().state().deployment();
    return deployment != null
            && deployment.active()
            && decision.trigger() != Trigger.ALLOCATION_STOP
        ? deployment.id()
        : null;
  }
}
