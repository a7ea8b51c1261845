package dev.steppe.api.scheduling;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.DatabaseOutage;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.periodic.PeriodicSchedule;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.Job;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Launches periodic jobs when they fall due. Of the launches that were missed while no server was
 * up, the first is made late and the rest are skipped.
 */
@Component
class PeriodicLaunches implements PeriodicTask {
  private static final Logger log = LoggerFactory.getLogger(PeriodicLaunches.class);

  private static final Duration PAUSE_OVER_QUOTA = Duration.ofSeconds(5);

  /** When to try again, for the jobs whose launch waits for its quota. */
  private final Map<JobKey, Instant> delayed = new HashMap<>();

  private final Jobs jobs;
  private final JobSummaries summaries;
  private final JobWriter writer;
  private final Decisions decisions;
  private final Commits commits;
  private final Clock clock;
  private final QuotaLedger quotas;
  private final AuditTrail audit;

  PeriodicLaunches(
      Jobs jobs,
      JobSummaries summaries,
      JobWriter writer,
      Decisions decisions,
      Commits commits,
      Clock clock,
      QuotaLedger quotas,
      AuditTrail audit) {
    this.audit = audit;
    this.quotas = quotas;
    this.jobs = jobs;
    this.summaries = summaries;
    this.writer = writer;
    this.decisions = decisions;
    this.commits = commits;
    this.clock = clock;
  }

  @Override
  public void run() {
    Instant now = clock.instant();
    List<StoredJob> due = jobs.dueToLaunch(now);
    delayed.keySet().retainAll(due.stream().map(StoredJob::key).collect(Collectors.toSet()));
    for (StoredJob parent : due) {
      try {
        launchOrDelay(parent, now);
      } catch (ChildJobRules.AlreadyLaunched e) {
        log.debug("Another server launched {}", parent.key());
      } catch (RuntimeException e) {
        if (DatabaseOutage.caused(e)) {
          throw e;
        }
        log.error("Could not launch {}, and will try again", parent.key(), e);
      }
    }
  }

  /** A launch that its quota refuses stays due, as one does during an outage. */
  private void launchOrDelay(StoredJob parent, Instant now) {
    JobKey key = parent.key();
    if (delayed.getOrDefault(key, now).isAfter(now)) {
      return;
    }
    try {
      launch(parent, now);
      delayed.remove(key);
    } catch (Refusal refusal) {
      if (refusal.kind() != Refusal.Kind.INVALID) {
        throw refusal;
      }
      if (delayed.put(key, now.plus(PAUSE_OVER_QUOTA)) == null) {
        log.warn("The launch of {} waits. {}", key, refusal.getMessage());
        commits.run(commit ->
            audit.record(
                commit,
                new AuditEvent(
                    AuditEvent.Kind.JOB,
                    "delay-launch",
                    key.namespace(),
                    key.id(),
                    refusal.getMessage())));
      }
    }
  }

  private void launch(StoredJob parent, Instant now) {
    Job child = PeriodicSchedule.child(parent.job(), Objects.requireNonNull(parent.nextLaunch()));
    Instant next = ChildJobRules.nextLaunch(parent.job(), now);
    var key = new JobKey(child.namespace(), child.id());
    boolean forcedAlready = jobs.find(key).isPresent();
    if (forcedAlready || wouldOverlap(parent)) {
      commits.run(commit -> writer.advanceLaunch(commit, parent, next));
    } else {
      var submit = new Command.Submit(child);
      decisions.take(
          Caller.SERVER,
          key,
          snapshot -> {
            Decision decision =
                Decision.requested(
                    snapshot.decide(submit), submit, List.of(new Decision.Launch(parent, next)));
            // Before the commit too, so that a launch that waits keeps nobody else waiting.
            quotas.begin().check(snapshot, decision);
            return decision;
          });
    }
  }

  private boolean wouldOverlap(StoredJob parent) {
    if (!Objects.requireNonNull(parent.job().periodic()).prohibitOverlap()) {
      return false;
    }
    JobSummary.Children earlier = summaries.of(parent).children();
    return earlier.pending() + earlier.running() > 0;
  }
}
