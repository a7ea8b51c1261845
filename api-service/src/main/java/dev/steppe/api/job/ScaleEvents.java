package dev.steppe.api.job;

import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.ScaleRequest;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Each group's latest scales: those that made a version, and those that only left a note. */
@Component
public class ScaleEvents {
  private static final int KEPT = 20;
  private static final int LONGEST_NOTE = 16 << 10;

  private final JdbcClient jdbc;
  private final Commits commits;
  private final Jobs jobs;

  ScaleEvents(JdbcClient jdbc, Commits commits, Jobs jobs) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.jobs = jobs;
  }

  /** Newest first. */
  public List<Stored<ScaleEvent>> of(StoredJob job) {
    return jdbc.sql(
            """
            (SELECT scale_event, create_index, submitted_at FROM job_version
             WHERE incarnation = :job AND scale_event IS NOT NULL ORDER BY version DESC LIMIT :kept)
            UNION ALL SELECT event, create_index, created_at FROM scale_note WHERE incarnation = :job
            ORDER BY create_index DESC\
            """)
        .param("job", job.incarnation())
        .param("kept", KEPT)
        .query((row, _) ->
            JobVersions.madeOnce(row, Documents.read(row.getString(1), ScaleEvent.class)))
        .list();
  }

  /** Records what an autoscaler would have done, or why it could not. */
  ResponseEntity<JobWriteResponse> note(JobKey key, String group, ScaleRequest request) {
    return commits.call(commit -> {
      StoredJob job = jobs.get(key);
      int count =
          job.job()
              .group(group)
              .orElseThrow(
                  () -> Refusal.invalid("The job has no group %s.".formatted(Names.quoted(group))))
              .count();
      String event =
          Documents.write(
              new ScaleEvent(
                  group,
                  count,
                  null,
                  RequestFields.text(request.message()),
                  RequestFields.map(request.meta()),
                  request.error()));
      if (event.length() > LONGEST_NOTE) {
        throw Refusal.invalid(
            "Without a Count, Message and Meta may together have at most 16 KiB.");
      }
      jdbc.sql("INSERT INTO scale_note VALUES (?, ?, ?, ?::json, ?)")
          .params(job.incarnation(), group, commit.index(), event, Columns.timestamp(commit.now()))
          .update();
      jdbc.sql(
              """
              DELETE FROM scale_note WHERE incarnation = :job AND create_index IN (
                SELECT create_index FROM scale_note WHERE incarnation = :job AND task_group = :group
                ORDER BY create_index DESC OFFSET :kept)\
              """)
          .param("job", job.incarnation())
          .param("group", group)
          .param("kept", KEPT)
          .update();
      commit.touch(Topic.job(key));
      return JobWriteResponses.noted(commit.index(), job);
    });
  }
}
