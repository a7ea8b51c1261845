package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.AllocationWriter;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.evaluation.NoOpId;
import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.JobEvent;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.store.Changes;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Documents;
import dev.steppe.api.store.Event;
import dev.steppe.api.store.Refusal;
import dev.steppe.api.store.Topic;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Writes decisions about different jobs within one commit. */
@Component
class DecisionWriter {
  private final Admissions.Factory admissions;
  private final JobWriter jobs;
  private final VersionWriter versions;
  private final Deployments deployments;
  private final AllocationWriter allocations;
  private final EvaluationWriter evaluations;
  private final EvaluationQueue queue;
  private final Changes changes;
  private final DecisionAudit audit;

  DecisionWriter(
      Admissions.Factory admissions,
      JobWriter jobs,
      VersionWriter versions,
      Deployments deployments,
      AllocationWriter allocations,
      EvaluationWriter evaluations,
      EvaluationQueue queue,
      Changes changes,
      DecisionAudit audit) {
    this.admissions = admissions;
    this.jobs = jobs;
    this.versions = versions;
    this.deployments = deployments;
    this.allocations = allocations;
    this.evaluations = evaluations;
    this.queue = queue;
    this.changes = changes;
    this.audit = audit;
  }

  boolean needsCommit(Proposal proposal) {
    return proposal.changesJob()
        || versions.newText(proposal.situation(), proposal.decision()).isPresent();
  }

  static Applied nothing(Proposal proposal) {
    StoredJob job = proposal.situation().existingJob();
    return new Applied(
        job.key(),
        NoOpId.of(job),
        job.jobModifyIndex(),
        job.modifyIndex(),
        false,
        proposal.outcome());
  }

  /** Writes those proposals that still hold, and returns the fate of each. */
  List<Proposal.Fate> write(Commit commit, List<Proposal> proposals) {
    Admissions checks = admissions.begin(commit, proposals);
    List<Admissions.Admitted> changing = new ArrayList<>();
    List<Proposal.Fate> fates = new ArrayList<>();
    for (Proposal proposal : proposals) {
      Admissions.Admitted admitted;
      try {
        admitted = checks.admit(proposal);
      } catch (Overtaken | Refusal reason) {
        fates.add(new Proposal.Rejected(reason));
        continue;
      }
      versions
          .newText(proposal.situation(), proposal.decision())
          .ifPresent(text -> jobs.replaceSource(commit, proposal.situation().existingJob(), text));
      if (proposal.changesJob()) {
        changing.add(admitted);
      }
      fates.add(
          new Proposal.Committed(
              proposal.changesJob() ? writeJob(commit, admitted) : nothing(proposal)));
    }
    // What follows refers to the jobs and their versions, or reads them.
    commit.flush();
    changing.forEach(admitted -> writeDeployments(commit, admitted.proposal()));
    commit.flush();
    allocations.write(
        commit, changing.stream().flatMap(admitted -> admitted.edits().stream()).toList());
    changing.forEach(admitted -> finish(commit, admitted));
    return fates;
  }

  private Applied writeJob(Commit commit, Admissions.Admitted admitted) {
    Situation situation = admitted.proposal().situation();
    Decision decision = admitted.proposal().decision();
    StoredJob before = situation.job();
    Outcome outcome = decision.outcome();
    boolean newVersion = versions.write(commit, admitted.incarnation(), situation, decision);
    long jobModifyIndex = newVersion ? commit.index() : situation.jobModifyIndex();
    UUID blockedBy =
        evaluations.write(commit, admitted.evaluation(), jobModifyIndex, situation, decision);
    Instant nextLaunch =
        newVersion || before == null
            ? Lineage.nextLaunch(outcome.state().current().job(), commit.now())
            : before.nextLaunch();
    String token =
        decision.extra(Decision.Once.class).map(Decision.Once::idempotencyToken).orElse(null);
    jobs.save(
        commit,
        outcome.state(),
        new JobWriter.Bookkeeping(admitted.incarnation(), blockedBy, nextLaunch, token));
    announce(commit, admitted, newVersion);
    audit.write(commit, admitted.proposal());
    return new Applied(
        situation.key(),
        admitted.evaluation(),
        jobModifyIndex,
        commit.index(),
        newVersion,
        outcome);
  }

  private void writeDeployments(Commit commit, Proposal proposal) {
    StoredJob before = proposal.situation().job();
    for (Deployment deployment : proposal.outcome().deployments()) {
      if (before != null && deployment.id().equals(before.deployment())) {
        deployments.save(commit, deployment);
      } else {
        deployments.add(commit, deployment);
      }
    }
  }

  private static void announce(Commit commit, Admissions.Admitted admitted, boolean newVersion) {
    StoredJob before = admitted.proposal().situation().job();
    JobState after = admitted.proposal().outcome().state();
    boolean purged = admitted.proposal().purges();
    if (!purged && !newVersion && before != null && before.status() == after.status()) {
      return;
    }
    String type =
        purged || (newVersion && after.current().job().stop())
            ? "JobDeregistered"
            : newVersion ? "JobRegistered" : "JobStatusUpdate";
    var job =
        new JobEvent(
            new VersionKey(admitted.incarnation(), after.current().number()),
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

  /** Forgets a purged job, and queues the next look at any other. */
  private void finish(Commit commit, Admissions.Admitted admitted) {
    Proposal proposal = admitted.proposal();
    Outcome outcome = proposal.outcome();
    Job job = outcome.state().current().job();
    boolean wantsRoom = !outcome.unplaced().isEmpty() || job.type().runsOnEveryNode();
    if (proposal.purges()) {
      jobs.delete(commit, proposal.key(), job);
    } else if (wantsRoom && changes.index(Topic.CAPACITY) != proposal.situation().capacityIndex()) {
      // A node that changed after the snapshot could not know that this job would care.
      queue.add(admitted.incarnation(), Trigger.NODE_UPDATE, commit.now());
    } else if (proposal.decision().requested() && outcome.wakeUp() != null) {
      queue.add(admitted.incarnation(), Trigger.TIMER, outcome.wakeUp());
    }
  }
}
