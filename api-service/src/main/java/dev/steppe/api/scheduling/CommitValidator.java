package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.AllocationWriter;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Checks, under the commit lock, that what each of a commit's decisions rests on still holds. */
final class CommitValidator {
  /** A decision that may be written, with the IDs that it gets and its edits of allocations. */
  record Admitted(
      PendingDecision pending,
      UUID incarnation,
      UUID evaluation,
      List<AllocationWriter.Edit> edits) {}

  /** Makes the checker of one commit. */
  @Component
  record Factory(
      JobWriter jobs,
      Namespaces namespaces,
      IntentEdits intents,
      FleetCache fleets,
      ChildJobRules children,
      ApprovalGate approvals,
      QuotaLedger quotas,
      List<JobAdmission> admissions) {
    /** Call before the commit has written anything. */
    CommitValidator begin(Commit commit, List<PendingDecision> batch) {
      return new CommitValidator(
          this, commit, jobs.modifyIndexes(batch.stream().map(PendingDecision::key).toList()));
    }
  }

  private final Factory parts;
  private final Commit commit;
  private final Map<JobKey, Long> modifyIndexes;
  private final QuotaLedger.Tally quotas;
  private final Set<String> namespacesFound = new HashSet<>();

  /** With the placements admitted so far. Read only when a decision has any. */
  private @Nullable Fleet fleet;

  private CommitValidator(Factory parts, Commit commit, Map<JobKey, Long> modifyIndexes) {
    this.parts = parts;
    this.commit = commit;
    this.quotas = parts.quotas().begin();
    this.modifyIndexes = modifyIndexes;
  }

  /**
   * Admits a decision after those before it.
   *
   * @throws StaleSnapshotException if it must be decided again
   * @throws Refusal if its namespace is gone, or a rule refuses the job
   */
  Admitted admit(PendingDecision pending) {
    StoredJob before = pending.snapshot().job();
    if (modifyIndexes.getOrDefault(pending.key(), 0L)
        != (before == null ? 0 : before.modifyIndex())) {
      throw new StaleSnapshotException("the job changed");
    }
    requireNamespace(pending);
    parts.approvals().admit(pending);
    List<JobAdmission> admissions =
        pending.decision().admitsNewJob(pending.snapshot()) ? parts.admissions() : List.of();
    admissions.forEach(rule -> rule.check(pending.outcome().state(), pending.snapshot().fleet()));
    quotas.check(pending.snapshot(), pending.decision());
    UUID incarnation = before == null ? UUID.randomUUID() : before.incarnation();
    UUID evaluation = UUID.randomUUID();
    var edits =
        parts.intents().of(commit, incarnation, evaluation, pending.snapshot(), pending.outcome());
    claimRoom(edits.stream().map(edit -> edit.after().allocation()).toList());
    parts.children().admit(commit, pending.decision());
    pending
        .decision()
        .extra(Decision.Warranted.class)
        .ifPresent(extra -> extra.warrant().spend(commit));
    admissions.forEach(
        rule -> rule.admitted(commit, pending.outcome().state(), pending.snapshot().fleet()));
    quotas.add(pending.outcome().state());
    modifyIndexes.put(pending.key(), commit.index());
    return new Admitted(pending, incarnation, evaluation, edits);
  }

  private void requireNamespace(PendingDecision pending) {
    StoredJob before = pending.snapshot().job();
    boolean comesToLife =
        before == null
            || (before.status() == JobState.Status.DEAD
                && pending.outcome().state().status() != JobState.Status.DEAD);
    String namespace = pending.key().namespace();
    if (comesToLife && !namespacesFound.contains(namespace)) {
      parts.namespaces().require(namespace);
      namespacesFound.add(namespace);
    }
  }

  private void claimRoom(List<Allocation> changed) {
    if (changed.isEmpty()) {
      return;
    }
    Fleet before = fleet == null ? parts.fleets().current() : fleet;
    Optional<String> conflict = before.conflict(changed);
    if (conflict.isPresent()) {
      throw new StaleSnapshotException(conflict.get());
    }
    fleet = before.apply(changed);
  }
}
