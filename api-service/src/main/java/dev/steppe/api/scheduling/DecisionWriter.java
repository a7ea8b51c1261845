package dev.steppe.api.scheduling;

import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.evaluation.NoOpId;
import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.JobEvent;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.store.Changes;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Documents;
import dev.steppe.api.store.Event;
import dev.steppe.api.store.Topic;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.schedule.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Writes one decision within a commit. */
@Component
class DecisionWriter {
  private final JobWriter jobs;
  private final VersionWriter versions;
  private final Deployments deployments;
  private final IntentWriter intents;
  private final EvaluationWriter evaluations;
  private final EvaluationQueue queue;
  private final Changes changes;
  private final Lineage lineage;
  private final Namespaces namespaces;
  private final DecisionAudit audit;

  DecisionWriter(
      JobWriter jobs,
      VersionWriter versions,
      Deployments deployments,
      IntentWriter intents,
      EvaluationWriter evaluations,
      EvaluationQueue queue,
      Changes changes,
      Lineage lineage,
      Namespaces namespaces,
      DecisionAudit audit) {
    this.namespaces = namespaces;
    this.audit = audit;
    this.jobs = jobs;
    this.versions = versions;
    this.deployments = deployments;
    this.intents = intents;
    this.evaluations = evaluations;
    this.queue = queue;
    this.changes = changes;
    this.lineage = lineage;
  }

  boolean needsCommit(Situation situation, Decision decision) {
    return changesJob(situation, decision) || versions.newText(situation, decision).isPresent();
  }

  static Applied nothing(Situation situation, Decision decision) {
    StoredJob job = situation.existingJob();
    return new Applied(
        job.key(),
        NoOpId.of(job),
        job.jobModifyIndex(),
        job.modifyIndex(),
        false,
        decision.outcome());
  }

  Applied write(Commit commit, Situation situation, Decision decision) {
    StoredJob before = situation.job();
    if (jobs.modifyIndex(situation.key()) != (before == null ? 0 : before.modifyIndex())) {
      throw new Overtaken("the job changed");
    }
    versions
        .newText(situation, decision)
        .ifPresent(text -> jobs.replaceSource(commit, situation.existingJob(), text));
    return changesJob(situation, decision)
        ? writeOutcome(commit, situation, decision)
        : nothing(situation, decision);
  }

  private Applied writeOutcome(Commit commit, Situation situation, Decision decision) {
    StoredJob before = situation.job();
    Outcome outcome = decision.outcome();
    if (before == null
        || (before.status() == JobState.Status.DEAD
            && outcome.state().status() != JobState.Status.DEAD)) {
      namespaces.require(situation.key().namespace());
    }
    UUID incarnation = before == null ? UUID.randomUUID() : before.incarnation();
    UUID evaluation = UUID.randomUUID();
    var edits = intents.admit(commit, incarnation, evaluation, situation, outcome);
    lineage.admit(commit, decision);

    boolean newVersion = versions.write(commit, incarnation, situation, decision);
    long jobModifyIndex = newVersion ? commit.index() : situation.jobModifyIndex();
    UUID blockedBy = evaluations.write(commit, evaluation, jobModifyIndex, situation, decision);
    Instant nextLaunch =
        newVersion || before == null
            ? Lineage.nextLaunch(outcome.state().current().job(), commit.now())
            : before.nextLaunch();
    String token =
        decision.extra(Decision.Once.class).map(Decision.Once::idempotencyToken).orElse(null);
    jobs.save(
        commit,
        outcome.state(),
        new JobWriter.Bookkeeping(incarnation, blockedBy, nextLaunch, token));
    announce(commit, incarnation, newVersion, situation, decision);
    outcome.deployments().forEach(deployment -> deployments.save(commit, deployment));
    intents.write(commit, edits);
    audit.write(commit, situation, decision);

    if (decision.extra(Decision.Purge.class).isPresent()) {
      jobs.delete(commit, situation.key(), outcome.state().current().job());
    } else {
      queueNextLook(commit, incarnation, situation, decision);
    }
    return new Applied(
        situation.key(), evaluation, jobModifyIndex, commit.index(), newVersion, outcome);
  }

  private static void announce(
      Commit commit, UUID incarnation, boolean newVersion, Situation situation, Decision decision) {
    StoredJob before = situation.job();
    JobState after = decision.outcome().state();
    boolean purged = decision.extra(Decision.Purge.class).isPresent();
    if (!purged && !newVersion && before != null && before.status() == after.status()) {
      return;
    }
    String type =
        purged || (newVersion && after.current().job().stop())
            ? "JobDeregistered"
            : newVersion ? "JobRegistered" : "JobStatusUpdate";
    var job =
        new JobEvent(
            new VersionKey(incarnation, after.current().number()),
            after.status(),
            before == null ? commit.index() : before.createIndex(),
            purged);
    commit.announce(
        new Event(
            Event.Kind.JOB,
            type,
            List.of(after.key().id()),
            after.key().namespace(),
            Documents.write(job)));
  }

  private void queueNextLook(
      Commit commit, UUID incarnation, Situation situation, Decision decision) {
    Outcome outcome = decision.outcome();
    boolean wantsRoom =
        !outcome.unplaced().isEmpty() || outcome.state().current().job().type().runsOnEveryNode();
    // A node that changed after the snapshot could not know that this job would care.
    if (wantsRoom && changes.index(Topic.CAPACITY) != situation.capacityIndex()) {
      queue.add(incarnation, Trigger.NODE_UPDATE, commit.now());
    } else if (decision.requested() && outcome.wakeUp() != null) {
      queue.add(incarnation, Trigger.TIMER, outcome.wakeUp());
    }
  }

  private static boolean changesJob(Situation situation, Decision decision) {
    StoredJob job = situation.job();
    Outcome outcome = decision.outcome();
    return job == null
        || outcome.changed()
        || outcome.state().status() != job.status()
        || decision.extra(Decision.Purge.class).isPresent();
  }
}
