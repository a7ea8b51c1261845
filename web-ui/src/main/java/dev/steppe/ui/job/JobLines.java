package dev.steppe.ui.job;

import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.StoredJob;
import dev.steppe.core.cluster.JobKey;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  public List<JobLine> lines(List<StoredJob> shown) {
    Map<JobKey, JobSummary> counts = summaries.of(shown);
    Instant now = clock.instant();
    return shown.stream()
        .map(job -> JobLine.of(job, Objects.requireNonNull(counts.get(job.key())), now))
        .toList();
  }
}
