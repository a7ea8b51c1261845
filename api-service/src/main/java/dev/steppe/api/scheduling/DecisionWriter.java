package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.AllocationWriter;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.JobEvent;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.webhook.Notification;
import dev.steppe.api.webhook.NotificationOutbox;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Preemption;
import dev.steppe.core.schedule.Alert;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Writes decisions about different jobs within one commit. */
@Component
class DecisionWriter {
  private final CommitValidator.Factory validators;
  private final JobWriter jobs;
  private final VersionWriter versions;
  private final Deployments deployments;
  private final AllocationWriter allocations;
  private final EvaluationWriter evaluations;
  private final EvaluationQueue queue;
  private final Topics topics;
  private final DecisionAudit audit;
  private final NotificationOutbox outbox;

  DecisionWriter(
      CommitValidator.Factory validators,
      JobWriter jobs,
      VersionWriter versions,
      Deployments deployments,
      AllocationWriter allocations,
      EvaluationWriter evaluations,
      EvaluationQueue queue,
      Topics topics,
      DecisionAudit audit,
      NotificationOutbox outbox) {
    this.outbox = outbox;
    this.validators = validators;
    this.jobs = jobs;
    this.versions = versions;
    this.deployments = deployments;
    this.allocations = allocations;
    this.evaluations = evaluations;
    this.queue = queue;
    this.topics = topics;
    this.audit = audit;
  }

  boolean needsCommit(PendingDecision pending) {
    return pending.changesJob()
        || versions.newText(pending.snapshot(), pending.decision()).isPresent();
  }

  /** Writes those decisions that still hold, and returns the fate of each. */
  List<PendingDecision.Fate> write(Commit commit, List<PendingDecision> batch) {
    CommitValidator checks = validators.begin(commit, batch);
    List<CommitValidator.Admitted> changing = new ArrayList<>();
    List<PendingDecision.Fate> fates = new ArrayList<>();
    for (PendingDecision pending : batch) {
      CommitValidator.Admitted admitted;
      try {
        admitted = checks.admit(pending);
      } catch (StaleSnapshotException | Refusal reason) {
        fates.add(new PendingDecision.Rejected(reason));
        continue;
      }
      versions
          .newText(pending.snapshot(), pending.decision())
          .ifPresent(text -> jobs.replaceSource(commit, pending.snapshot().existingJob(), text));
      if (pending.changesJob()) {
        changing.add(admitted);
      }
      fates.add(
          new PendingDecision.Committed(
              pending.changesJob()
                  ? writeJob(commit, admitted)
                  : pending.snapshot().noOp(pending.outcome())));
    }
    // What follows refers to the jobs and their versions, or reads them.
    commit.flush();
    changing.forEach(admitted -> writeDeployments(commit, admitted.pending()));
    commit.flush();
    allocations.write(
        commit, changing.stream().flatMap(admitted -> admitted.edits().stream()).toList());
    changing.forEach(admitted -> finish(commit, admitted));
    changing.forEach(admitted -> tellVictims(commit, admitted.pending()));
    return fates;
  }

  private CommandResult writeJob(Commit commit, CommitValidator.Admitted admitted) {
    JobSnapshot snapshot = admitted.pending().snapshot();
    Decision decision = admitted.pending().decision();
    StoredJob before = snapshot.job();
    Outcome outcome = decision.outcome();
    boolean newVersion = versions.write(commit, admitted.incarnation(), admitted.pending());
    long jobModifyIndex = newVersion ? commit.index() : snapshot.jobModifyIndex();
    UUID blockedBy =
        evaluations.write(commit, admitted.evaluation(), jobModifyIndex, snapshot, decision);
    Instant nextLaunch =
        newVersion || before == null
            ? ChildJobRules.nextLaunch(outcome.state().current().job(), commit.now())
            : before.nextLaunch();
    String token =
        decision.extra(Decision.Once.class).map(Decision.Once::idempotencyToken).orElse(null);
    jobs.save(
        commit,
        outcome.state(),
        new JobWriter.Bookkeeping(admitted.incarnation(), blockedBy, nextLaunch, token));
    announce(commit, admitted, newVersion);
    audit.write(commit, admitted.pending());
    Alert.raisedBy(snapshot.state(), outcome, snapshot.fleet())
        .forEach(alert -> outbox.add(commit, Notification.of(snapshot.key(), alert)));
    return new CommandResult(
        snapshot.key(), admitted.evaluation(), jobModifyIndex, commit.index(), newVersion, outcome);
  }

  private void writeDeployments(Commit commit, PendingDecision pending) {
    StoredJob before = pending.snapshot().job();
    for (Deployment deployment : pending.outcome().deployments()) {
      if (before != null && deployment.id().equals(before.deployment())) {
        deployments.save(commit, deployment);
      } else {
        deployments.add(commit, deployment);
      }
    }
  }

  private static void announce(
      Commit commit, CommitValidator.Admitted admitted, boolean newVersion) {
    StoredJob before = admitted.pending().snapshot().job();
    JobState after = admitted.pending().outcome().state();
    boolean purged = admitted.pending().purges();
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
  private void finish(Commit commit, CommitValidator.Admitted admitted) {
    PendingDecision pending = admitted.pending();
    Outcome outcome = pending.outcome();
    Job job = outcome.state().current().job();
    boolean wantsRoom = !outcome.unplaced().isEmpty() || job.type().runsOnEveryNode();
    if (pending.purges()) {
      jobs.delete(commit, pending.key(), job);
    } else if (wantsRoom && topics.index(Topic.CAPACITY) != pending.snapshot().capacityIndex()) {
      // A node that changed after the snapshot could not know that this job would care.
      queue.add(admitted.incarnation(), Trigger.NODE_UPDATE, commit.now());
    } else if (pending.decision().requested() && outcome.wakeUp() != null) {
      queue.add(admitted.incarnation(), Trigger.TIMER, outcome.wakeUp());
    }
  }

  /** Victims give their own turns, and a node that is no longer kept has room for others. */
  private void tellVictims(Commit commit, PendingDecision pending) {
    StoredJob job = pending.snapshot().job();
    List<Preemption> before = job == null ? List.of() : job.memory().preemptions();
    List<Preemption> after = pending.outcome().state().memory().preemptions();
    if (!before.equals(after)) {
      queue.addNamed(
          Stream.concat(before.stream(), after.stream())
              .flatMap(each -> each.victims().stream())
              .map(Preemption.Victim::job)
              .distinct()
              .toList(),
          Trigger.PREEMPTION,
          commit.now());
      commit.touch(Topic.CAPACITY);
      queue.addBlocked(commit.now());
    }
  }
}
