package dev.steppe.api.job;

import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobFormat;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Writes jobs and their versions, within a commit. */
@Component
public class JobWriter {

  /** The parts of a job's row that the scheduler's state does not give. */
  public record Bookkeeping(
      UUID incarnation,
      @Nullable UUID blockedBy,
      @Nullable Instant nextLaunch,
      @Nullable String idempotencyToken) {}

  private final JdbcClient jdbc;

  JobWriter(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** The modify indexes of those of the jobs that exist, as they are now. */
  public Map<JobKey, Long> modifyIndexes(List<JobKey> keys) {
    Map<JobKey, Long> found = new HashMap<>();
    RowCallbackHandler add =
        row -> found.put(new JobKey(row.getString(1), row.getString(2)), row.getLong(3));
    // The subqueries hide the arrays' sizes, without which PostgreSQL would plan this every time.
    jdbc.sql(
            """
            SELECT found.* FROM unnest((SELECT ?::text[]), (SELECT ?::text[])) AS wanted (namespace, id), LATERAL (
              SELECT namespace, id, modify_index FROM job
              WHERE namespace = wanted.namespace AND id = wanted.id LIMIT 1) AS found\
            """)
        .param(keys.stream().map(JobKey::namespace).toArray(String[]::new))
        .param(keys.stream().map(JobKey::id).toArray(String[]::new))
        .query(add);
    return found;
  }

  /** {@linkplain Commit#queue Queues} the job's row. */
  public void save(Commit commit, JobState state, Bookkeeping row) {
    Job job = state.current().job();
    Deployment deployment = state.deployment();
    commit.queue(
        """
        INSERT INTO job (namespace, id, incarnation, parent_id, idempotency_token, version,
          priority, on_every_node, status, memory, blocked_by, deployment_id, next_launch_at, preempts, create_index, modify_index, created_at, modified_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?::json, ?::uuid, ?::uuid, ?::timestamptz, ?, ?, ?, ?, ?)
        ON CONFLICT (namespace, id) DO UPDATE SET
          version = excluded.version, priority = excluded.priority, on_every_node = excluded.on_every_node,
          status = excluded.status, memory = excluded.memory, blocked_by = excluded.blocked_by,
          deployment_id = excluded.deployment_id, next_launch_at = excluded.next_launch_at,
          modify_index = excluded.modify_index, modified_at = excluded.modified_at, preempts = excluded.preempts\
        """,
        state.key().namespace(),
        state.key().id(),
        row.incarnation(),
        job.parentId().isEmpty() ? null : job.parentId(),
        row.idempotencyToken(),
        state.current().number(),
        job.priority(),
        job.type().runsOnEveryNode() && !job.isParent() && !job.stop(),
        state.status().name(),
        Documents.write(state.memory()),
        row.blockedBy(),
        deployment == null ? null : deployment.id(),
        row.nextLaunch() == null ? null : Columns.timestamp(row.nextLaunch()),
        !state.memory().preemptions().isEmpty(),
        commit.index(),
        commit.index(),
        Columns.timestamp(commit.now()),
        Columns.timestamp(commit.now()));
    if (!job.parentId().isEmpty()) {
      state
          .succeededAt()
          .ifPresent(at ->
              commit.queue(
                  "UPDATE job SET last_success_at = greatest(last_success_at, ?::timestamptz) WHERE namespace = ? AND id = ?",
                  Columns.timestamp(at),
                  job.namespace(),
                  job.parentId()));
    }
    touch(commit, state.key(), job);
  }

  /** {@linkplain Commit#queue Queues} a new version. */
  public void addVersion(
      Commit commit,
      UUID incarnation,
      JobVersion version,
      @Nullable JobSource source,
      @Nullable ScaleEvent scale,
      @Nullable Provenance provenance) {
    commit.queue(
        """
        INSERT INTO job_version (id, incarnation, version, spec, expansion, origin, source,
          scale_event, provenance, stable, create_index, submitted_at)
        VALUES (?, ?, ?, ?::json, ?::json, ?::json, ?::json, ?::json, ?::json, ?, ?, ?)\
        """,
        UUID.randomUUID(),
        incarnation,
        version.number(),
        JobFormat.write(version.job()),
        version.expanded().equals(version.job()) ? null : JobFormat.write(version.expanded()),
        Documents.write(version.origin()),
        source == null ? null : Documents.write(source),
        scale == null ? null : Documents.write(scale),
        provenance == null ? null : Documents.write(provenance),
        version.stable(),
        commit.index(),
        Columns.timestamp(version.submittedAt()));
  }

  public void setStable(VersionKey key, boolean stable) {
    jdbc.sql("UPDATE job_version SET stable = ? WHERE incarnation = ? AND version = ?")
        .params(stable, key.incarnation(), key.number())
        .update();
  }

  /** Replaces the text of a job's current version, and nothing else. */
  public void replaceSource(Commit commit, StoredJob job, JobSource source) {
    jdbc.sql("UPDATE job_version SET source = ?::json WHERE incarnation = ? AND version = ?")
        .params(Documents.write(source), job.incarnation(), job.version().value().number())
        .update();
    commit.touch(Topic.job(job.key()));
  }

  /** Moves a periodic job on to its next launch. False if the job changed since it was read. */
  public boolean advanceLaunch(Commit commit, StoredJob job, @Nullable Instant next) {
    touch(commit, job.key(), job.job());
    return jdbc.sql(
                "UPDATE job SET next_launch_at = ?, modify_index = ? WHERE incarnation = ? AND modify_index = ?")
            .param(next == null ? null : Columns.timestamp(next))
            .param(commit.index())
            .param(job.incarnation())
            .param(job.modifyIndex())
            .update()
        == 1;
  }

  /** Removes a job with its deployments. Its versions go when its last allocation has. */
  public void delete(Commit commit, JobKey key, Job job) {
    jdbc.sql("DELETE FROM job WHERE namespace = ? AND id = ?")
        .params(key.namespace(), key.id())
        .update();
    touch(commit, key, job);
    commit.touch(Topic.DEPLOYMENTS);
  }

  private static void touch(Commit commit, JobKey key, Job job) {
    commit.touch(Topic.JOBS, Topic.job(key));
    if (!job.parentId().isEmpty()) {
      commit.touch(Topic.job(new JobKey(key.namespace(), job.parentId())));
    }
  }
}
