package dev.steppe.api.job;

import dev.steppe.api.store.IdRange;
import dev.steppe.api.store.Refusal;
import dev.steppe.api.store.Stored;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Reads jobs. */
@Component
public class Jobs {
  /** Nomad's wildcard for "every namespace". */
  public static final String ALL_NAMESPACES = "*";

  private final JobRows rows;
  private final JobVersions versions;

  Jobs(JobRows rows, JobVersions versions) {
    this.rows = rows;
    this.versions = versions;
  }

  public Optional<StoredJob> find(JobKey key) {
    return withVersions(rows.findByNamespaceAndJobId(key.namespace(), key.id()).stream().toList())
        .stream()
        .findFirst();
  }

  public StoredJob get(JobKey key) {
    return find(key).orElseThrow(() -> Refusal.notFound("job"));
  }

  /** In order of namespace and ID. */
  public List<StoredJob> list(String namespace, String idPrefix) {
    return withVersions(
        namespace.equals(ALL_NAMESPACES)
            ? rows.findByJobIdStartingWithOrderByNamespaceAscJobIdAsc(idPrefix)
            : rows.findByNamespaceAndJobIdStartingWithOrderByJobId(namespace, idPrefix));
  }

  public List<StoredJob> withIncarnationIn(IdRange range) {
    return withVersions(rows.findByIncarnationBetween(range.first(), range.last()));
  }

  /** The periodic jobs whose next launch has come. */
  public List<StoredJob> dueToLaunch(Instant now) {
    return withVersions(rows.findByNextLaunchAtLessThanEqualOrderByNextLaunchAt(now));
  }

  private List<StoredJob> withVersions(List<JobRow> found) {
    var current = versions.load(found.stream().map(JobRow::currentVersion).toList());
    List<StoredJob> jobs = new ArrayList<>();
    for (JobRow row : found) {
      Stored<JobVersion> version = current.get(row.currentVersion());
      // Missing only if the job was purged between the two reads.
      if (version != null) {
        jobs.add(row.toJob(version));
      }
    }
    return jobs;
  }
}
