package dev.steppe.core.periodic;

import dev.steppe.jobspec.cron.Cron;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Periodic;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Optional;

/** When a periodic job launches, and what. */
public final class PeriodicSchedule {

  private PeriodicSchedule() {}

  /** Whether the job has a timetable of its own. That of a parameterized job is its children's. */
  public static boolean isPeriodic(Job job) {
    return job.periodic() != null && (job.parameterized() == null || job.dispatched());
  }

  /** A valid job's first launch after the given time; empty if it is stopped or has no more. */
  public static Optional<Instant> next(Job job, Instant after) {
    Periodic periodic = job.periodic();
    if (periodic == null || !isPeriodic(job) || !periodic.enabled() || job.stop()) {
      return Optional.empty();
    }
    ZoneId zone = ZoneId.of(periodic.timeZone());
    return periodic.crons().stream()
        .flatMap(expression -> new Cron(expression).next(after, zone).stream())
        .min(Comparator.naturalOrder());
  }

  /** The job that one launch runs. Its ID depends only on the second, so a launch has one child. */
  public static Job child(Job parent, Instant launch) {
    Job child = childOf(parent, "periodic-" + launch.getEpochSecond());
    return Copy.with(child, Job::periodic, null);
  }

  static Job childOf(Job parent, String suffix) {
    String id = parent.id() + "/" + suffix;
    Job child = Copy.with(parent, Job::id, id);
    child = Copy.with(child, Job::name, id);
    child = Copy.with(child, Job::stop, false);
    return Copy.with(child, Job::parentId, parent.id());
  }
}
