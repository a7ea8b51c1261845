package dev.steppe.api.job;

import dev.steppe.api.store.Columns;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Documents;
import dev.steppe.api.store.Topic;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.job.Job;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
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

  /** The job's modify index as it is now, or 0 if there is no such job. */
  public long modifyIndex(JobKey key) {
    return jdbc.sql("SELECT modify_index FROM job WHERE namespace = ? AND id = ?")
        .params(key.namespace(), key.id())
        .query(Long.class)
        .optional()
        .orElse(0L);
  }

  public void save(Commit commit, JobState state, Bookkeeping books) {
    Job job = state.current().job();
    Deployment deployment = state.deployment();
    jdbc.sql(
            """
            INSERT INTO job (namespace, id, incarnation, parent_id, idempotency_token, version,
              priority, on_every_node, status, memory, blocked_by, deployment_id, next_launch_at,
              create_index, modify_index, created_at, modified_at)
            VALUES (:namespace, :id, :incarnation, :parent, :token, :version, :priority, :everywhere,
              :status, :memory::json, :blockedBy, :deployment, :launch, :index, :index, :now, :now)
            ON CONFLICT (namespace, id) DO UPDATE SET
              version = :version, priority = :priority, on_every_node = :everywhere,
              status = :status, memory = :memory::json, blocked_by = :blockedBy,
              deployment_id = :deployment, next_launch_at = :launch,
              modify_index = :index, modified_at = :now\
            """)
        .param("namespace", state.key().namespace())
        .param("id", state.key().id())
        .param("incarnation", books.incarnation())
        .param("parent", job.parentId().isEmpty() ? null : job.parentId())
        .param("token", books.idempotencyToken())
        .param("version", state.current().number())
        .param("priority", job.priority())
        .param("everywhere", job.type().runsOnEveryNode() && !job.isParent() && !job.stop())
        .param("status", state.status().name())
        .param("memory", Documents.write(state.memory()))
        .param("blockedBy", books.blockedBy())
        .param("deployment", deployment == null ? null : deployment.id())
        .param("launch", books.nextLaunch() == null ? null : Columns.timestamp(books.nextLaunch()))
        .param("index", commit.index())
        .param("now", Columns.timestamp(commit.now()))
        .update();
    touch(commit, state.key(), job);
  }

  public void addVersion(
      Commit commit,
      UUID incarnation,
      JobVersion version,
      @Nullable Submission source,
      @Nullable ScaleEvent scale) {
    jdbc.sql(
            """
            INSERT INTO job_version (id, incarnation, version, spec, expansion, origin, source,
              scale_event, stable, create_index, submitted_at)
            VALUES (gen_random_uuid(), ?, ?, ?::json, ?::json, ?::json, ?::json, ?::json, ?, ?, ?)\
            """)
        .param(incarnation)
        .param(version.number())
        .param(JobDocuments.write(version.job()))
        .param(
            version.expanded().equals(version.job())
                ? null
                : JobDocuments.write(version.expanded()))
        .param(Documents.write(version.origin()))
        .param(source == null ? null : Documents.write(source))
        .param(scale == null ? null : Documents.write(scale))
        .param(version.stable())
        .param(commit.index())
        .param(Columns.timestamp(version.submittedAt()))
        .update();
  }

  public void setStable(VersionKey key, boolean stable) {
    jdbc.sql("UPDATE job_version SET stable = ? WHERE incarnation = ? AND version = ?")
        .params(stable, key.incarnation(), key.number())
        .update();
  }

  /** Replaces the text of a job's current version, and nothing else. */
  public void replaceSource(Commit commit, StoredJob job, Submission source) {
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
