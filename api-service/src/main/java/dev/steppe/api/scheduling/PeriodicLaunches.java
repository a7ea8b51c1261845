package dev.steppe.api.scheduling;

import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.DatabaseOutage;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.periodic.PeriodicSchedule;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.Job;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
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

  private final Jobs jobs;
  private final JobSummaries summaries;
  private final JobWriter writer;
  private final Decisions decisions;
  private final Commits commits;
  private final Clock clock;

  PeriodicLaunches(
      Jobs jobs,
      JobSummaries summaries,
      JobWriter writer,
      Decisions decisions,
      Commits commits,
      Clock clock) {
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
    for (StoredJob parent : jobs.dueToLaunch(now)) {
      try {
        launch(parent, now);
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
          snapshot ->
              Decision.requested(
                  snapshot.decide(submit), submit, List.of(new Decision.Launch(parent, next))));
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
