package dev.steppe.ui.job;

import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.StoredJob;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Problem;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Puts jobs into a table. */
@Component
public class JobLines {
  private final JobSummaries summaries;
  private final Clock clock;

  JobLines(JobSummaries summaries, Clock clock) {
    this.summaries = summaries;
    this.clock = clock;
  }

  /** The problems are in their usual order, the most urgent first. */
  public static Map<JobKey, Problem> worstByJob(List<Problem> problems) {
    return problems.stream()
        .filter(problem -> problem.job() != null)
        .collect(Collectors.toMap(Problem::job, problem -> problem, (first, _) -> first));
  }

  public List<JobLine> lines(List<StoredJob> shown, Map<JobKey, Problem> worst) {
    Map<JobKey, JobSummary> counts = summaries.of(shown);
    Instant now = clock.instant();
    return shown.stream()
        .map(job ->
            JobLine.of(
                job, Objects.requireNonNull(counts.get(job.key())), worst.get(job.key()), now))
        .toList();
  }
}
