package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.store.Refusal;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.periodic.Dispatch;
import dev.steppe.core.periodic.PeriodicSchedule;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.Job;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Launches the children of periodic and parameterized jobs. */
@Component
public class ChildJobs {
  /**
   * The child of a dispatch; {@code applied} is null if an earlier dispatch had already made it.
   */
  public record Dispatched(StoredJob child, @Nullable Applied applied) {}

  private final Jobs jobs;
  private final JobSummaries children;
  private final Decisions decisions;
  private final Clock clock;

  ChildJobs(Jobs jobs, JobSummaries children, Decisions decisions, Clock clock) {
    this.jobs = jobs;
    this.children = children;
    this.decisions = decisions;
    this.clock = clock;
  }

  /** Dispatches a job. With a token that is not empty, a repeat gives the same child. */
  public Dispatched dispatch(JobKey parent, Dispatch dispatch, String idempotencyToken) {
    Job child = dispatch.child(jobs.get(parent).job(), clock.instant(), UUID.randomUUID());
    List<Decision.Extra> once =
        idempotencyToken.isEmpty()
            ? List.of()
            : List.of(new Decision.Once(parent, idempotencyToken));
    try {
      Applied applied = launch(child, Trigger.JOB_REGISTER, once);
      return new Dispatched(jobs.get(applied.job()), applied);
    } catch (Lineage.AlreadyLaunched e) {
      return new Dispatched(
          children
              .childWithToken(parent, idempotencyToken)
              .flatMap(jobs::find)
              .orElseThrow(() -> Refusal.notFound("job")),
          null);
    }
  }

  /** Launches a periodic job now, whatever its timetable and {@code prohibit_overlap} say. */
  public Applied force(JobKey parent) {
    Job job = jobs.get(parent).job();
    if (!PeriodicSchedule.isPeriodic(job)) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          "The job is not a running periodic job, so it has no launch to force.");
    }
    return launch(PeriodicSchedule.child(job, clock.instant()), Trigger.PERIODIC_JOB, List.of());
  }

  Applied launch(Job child, Trigger trigger, List<Decision.Extra> extras) {
    return decisions.take(
        new JobKey(child.namespace(), child.id()),
        situation ->
            new Decision(situation.decide(new Command.Submit(child)), trigger, true, extras));
  }
}
