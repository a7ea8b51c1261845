package dev.steppe.ui.job;

import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.StoredJob;
import dev.steppe.core.cluster.Problem;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.ProblemLine;
import dev.steppe.ui.page.RelativeTime;
import java.time.Instant;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A job at a glance.
 *
 * @param launches whether it launches child jobs, in which case {@code running} counts those
 * @param wanted how many instances should be running, or 0 if there is no such number
 * @param problem its most urgent one
 */
public record JobLine(
    String id,
    String namespace,
    String link,
    String kind,
    String status,
    long version,
    boolean launches,
    int running,
    int wanted,
    int queued,
    @Nullable ProblemLine problem,
    RelativeTime submitted) {

  static JobLine of(StoredJob stored, JobSummary summary, @Nullable Problem worst, Instant now) {
    Job job = stored.job();
    return new JobLine(
        job.id(),
        job.namespace(),
        Links.job(stored.key()).href(),
        kind(job),
        summary.result().isEmpty() ? status(stored) : summary.result(),
        stored.version().value().number(),
        job.isParent(),
        job.isParent() ? summary.children().running() : total(summary, JobSummary.Group::running),
        wanted(job),
        total(summary, JobSummary.Group::queued),
        worst == null ? null : ProblemLine.of(worst, 0),
        RelativeTime.of(stored.version().value().submittedAt(), now));
  }

  static String status(StoredJob stored) {
    return stored.job().stop() ? "stopped" : stored.status().wireName();
  }

  /** Canaries run beside the instances that are wanted, so there can be more than those. */
  public String tally() {
    if (wanted == 0) {
      return String.valueOf(running);
    }
    String extra = running > wanted ? ", and %d more".formatted(running - wanted) : "";
    return Math.min(running, wanted) + " of " + wanted + extra;
  }

  private static String kind(Job job) {
    if (!job.isParent()) {
      return job.type().wireName();
    }
    return job.type().wireName() + (job.parameterized() != null ? ", parameterized" : ", periodic");
  }

  private static int wanted(Job job) {
    boolean steady = !job.stop() && !job.type().runsToCompletion() && !job.type().runsOnEveryNode();
    return steady ? job.groups().stream().mapToInt(TaskGroup::count).sum() : 0;
  }

  private static int total(JobSummary summary, ToIntFunction<JobSummary.Group> count) {
    return summary.groups().values().stream().mapToInt(count).sum();
  }
}
