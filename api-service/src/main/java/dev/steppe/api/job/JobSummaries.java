package dev.steppe.api.job;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Counts the allocations and children of jobs. */
@Component
public class JobSummaries {
  private record Bucket(UUID incarnation, String group, String status) {}

  /**
   * Children, and failures that nothing replaced, are counted under a name that no group can have.
   */
  private static final String CHILDREN = "";

  /** As a stored report has it. A task's own text cannot, since its quotes are escaped. */
  private static final String TIMED_OUT = "\"type\":\"" + TaskState.TIMED_OUT + "\"";

  private final JdbcClient jdbc;

  JobSummaries(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public JobSummary of(StoredJob job) {
    return Objects.requireNonNull(of(List.of(job)).get(job.key()));
  }

  public Map<JobKey, JobSummary> of(Collection<StoredJob> jobs) {
    Map<Bucket, Integer> counts = new HashMap<>();
    RowCallbackHandler add =
        row ->
            counts.put(
                new Bucket(row.getObject(1, UUID.class), row.getString(2), row.getString(3)),
                row.getInt(4));
    jdbc.sql(
            """
            SELECT incarnation, group_name, status, count(*) FROM allocation
            WHERE incarnation = ANY (?) GROUP BY 1, 2, 3
            UNION ALL SELECT incarnation, '', 'GIVEN_UP', count(*) FROM allocation
            WHERE incarnation = ANY (?) AND held_slot IS NOT NULL
              AND (status = 'FAILED' OR strpos(report::text, ?) > 0) GROUP BY 1
            UNION ALL
            SELECT parent.incarnation, '', child.status, count(*)
            FROM job parent JOIN job child ON (child.namespace, child.parent_id) = (parent.namespace, parent.id)
            WHERE parent.incarnation = ANY (?) GROUP BY 1, 3\
            """)
        .param(jobs.stream().map(StoredJob::incarnation).toArray(UUID[]::new))
        .param(
            jobs.stream()
                .filter(JobSummaries::hasResult)
                .map(StoredJob::incarnation)
                .toArray(UUID[]::new))
        .param(TIMED_OUT)
        .param(
            jobs.stream()
                .filter(job -> job.job().isParent())
                .map(StoredJob::incarnation)
                .toArray(UUID[]::new))
        .query(add);
    return jobs.stream().collect(Collectors.toMap(StoredJob::key, job -> summary(job, counts)));
  }

  /** The child that an earlier dispatch with this idempotency token made. */
  public Optional<JobKey> childWithToken(JobKey parent, String token) {
    return jdbc.sql(
            "SELECT id FROM job WHERE namespace = ? AND parent_id = ? AND idempotency_token = ?")
        .params(parent.namespace(), parent.id(), token)
        .query(String.class)
        .optional()
        .map(id -> new JobKey(parent.namespace(), id));
  }

  private static JobSummary summary(StoredJob job, Map<Bucket, Integer> counts) {
    BiFunction<String, Enum<?>, Integer> count =
        (group, status) ->
            counts.getOrDefault(new Bucket(job.incarnation(), group, status.name()), 0);
    Map<String, JobSummary.Group> groups = new LinkedHashMap<>();
    for (TaskGroup group : job.job().groups()) {
      String name = group.name();
      groups.put(
          name,
          new JobSummary.Group(
              job.memory().queued().getOrDefault(name, 0),
              count.apply(name, ClientStatus.PENDING),
              count.apply(name, ClientStatus.RUNNING),
              count.apply(name, ClientStatus.COMPLETE),
              count.apply(name, ClientStatus.FAILED),
              count.apply(name, ClientStatus.LOST),
              count.apply(name, ClientStatus.UNKNOWN)));
    }
    return new JobSummary(
        groups,
        new JobSummary.Children(
            count.apply(CHILDREN, JobState.Status.PENDING),
            count.apply(CHILDREN, JobState.Status.RUNNING),
            count.apply(CHILDREN, JobState.Status.DEAD)),
        result(job, counts));
  }

  private static String result(StoredJob job, Map<Bucket, Integer> counts) {
    if (!hasResult(job)) {
      return "";
    }
    return counts.containsKey(new Bucket(job.incarnation(), CHILDREN, "GIVEN_UP"))
        ? "failed"
        : "succeeded";
  }

  private static boolean hasResult(StoredJob job) {
    return job.status() == JobState.Status.DEAD
        && job.job().type().runsToCompletion()
        && !job.job().stop();
  }
}
