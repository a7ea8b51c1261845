package dev.steppe.api.job;

import dev.steppe.api.store.Changes;
import dev.steppe.api.store.StampedCache;
import dev.steppe.api.store.Topic;
import dev.steppe.core.cluster.JobKey;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.stereotype.Component;

/** Lists jobs with their summaries. A list is read again only once the database says it changed. */
@Component
public class JobListings {
  /** A job in a list. */
  public record Listed(StoredJob job, JobSummary summary) {}

  private record Query(String namespace, String idPrefix) {}

  private final Jobs jobs;
  private final JobSummaries summaries;
  private final Changes changes;
  private final StampedCache<Query, List<Listed>> cache =
      new StampedCache<>(listed -> 2 * listed.size());

  JobListings(Jobs jobs, JobSummaries summaries, Changes changes) {
    this.jobs = jobs;
    this.summaries = summaries;
    this.changes = changes;
  }

  /** As {@link Jobs#list}. */
  public List<Listed> list(String namespace, String idPrefix) {
    return cache.get(
        new Query(namespace, idPrefix), changes.stamp(Topic.JOBS), () -> read(namespace, idPrefix));
  }

  private List<Listed> read(String namespace, String idPrefix) {
    List<StoredJob> found = jobs.list(namespace, idPrefix);
    Map<JobKey, JobSummary> counts = summaries.of(found);
    return found.stream()
        .map(job -> new Listed(job, Objects.requireNonNull(counts.get(job.key()))))
        .toList();
  }
}
