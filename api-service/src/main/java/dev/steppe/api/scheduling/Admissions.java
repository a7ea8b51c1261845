package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.AllocationWriter;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.store.Commit;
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
final class Admissions {
  /** A proposal that may be written, with the IDs that it gets and its edits of allocations. */
  record Admitted(
      Proposal proposal, UUID incarnation, UUID evaluation, List<AllocationWriter.Edit> edits) {}

  /** Makes the checker of one commit. */
  @Component
  record Factory(
      JobWriter jobs,
      Namespaces namespaces,
      IntentEdits intents,
      FleetCache fleets,
      Lineage lineage) {
    /** Call before the commit has written anything. */
    Admissions begin(Commit commit, List<Proposal> proposals) {
      return new Admissions(
          this, commit, jobs.modifyIndexes(proposals.stream().map(Proposal::key).toList()));
    }
  }

  private final Factory parts;
  private final Commit commit;
  private final Map<JobKey, Long> modifyIndexes;
  private final Set<String> namespacesFound = new HashSet<>();

  /** With the placements admitted so far. Read only when a decision has any. */
  private @Nullable Fleet fleet;

  private Admissions(Factory parts, Commit commit, Map<JobKey, Long> modifyIndexes) {
    this.parts = parts;
    this.commit = commit;
    this.modifyIndexes = modifyIndexes;
  }

  /**
   * Admits a proposal after those before it.
   *
   * @throws Overtaken if it must be decided again
   * @throws Refusal if its namespace is gone
   */
  Admitted admit(Proposal proposal) {
    StoredJob before = proposal.situation().job();
    if (modifyIndexes.getOrDefault(proposal.key(), 0L)
        != (before == null ? 0 : before.modifyIndex())) {
      throw new Overtaken("the job changed");
    }
    requireNamespace(proposal);
    UUID incarnation = before == null ? UUID.randomUUID() : before.incarnation();
    UUID evaluation = UUID.randomUUID();
    var edits =
        parts
            .intents()
            .of(commit, incarnation, evaluation, proposal.situation(), proposal.outcome());
    claimRoom(edits.stream().map(edit -> edit.after().allocation()).toList());
    parts.lineage().admit(commit, proposal.decision());
    modifyIndexes.put(proposal.key(), commit.index());
    return new Admitted(proposal, incarnation, evaluation, edits);
  }

  private void requireNamespace(Proposal proposal) {
    StoredJob before = proposal.situation().job();
    boolean comesToLife =
        before == null
            || (before.status() == JobState.Status.DEAD
                && proposal.outcome().state().status() != JobState.Status.DEAD);
    String namespace = proposal.key().namespace();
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
      throw new Overtaken(conflict.get());
    }
    fleet = before.apply(changed);
  }
}
