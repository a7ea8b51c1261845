package dev.steppe.api.retention;

import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.watch.Topic;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Deletes ended allocations, evaluations, child jobs and nodes once their retention has passed. */
@Component
public class GarbageCollector implements PeriodicTask {
  /** Rows deleted in one commit, so that others do not wait long for the lock. */
  private static final int BATCH = 500;

  private static final Duration TOPIC_RETENTION = Duration.ofHours(1);

  /**
   * One kind of garbage.
   *
   * @param table aliased {@code t} in the other parts
   * @param garbage a condition, which may use {@code :cutoff}
   * @param topics an array of the names of the topics that deleting a row touches
   */
  private record Sweep(
      String table,
      String garbage,
      String topics,
      Function<RetentionSettings, @Nullable Duration> retention) {}

  private static final List<Sweep> SWEEPS =
      List.of(
          // A failed run is its parent's problem until a later one has ended, so it stays until
          // then.

          new Sweep(
              "job",
              """
              parent_id IS NOT NULL AND status = 'DEAD' AND modified_at <= :cutoff
                AND NOT EXISTS (SELECT FROM job_version v WHERE v.incarnation = t.incarnation AND tag IS NOT NULL) AND NOT EXISTS (
                SELECT FROM allocation a WHERE a.incarnation = t.incarnation AND holds_resources)
                AND NOT (EXISTS (SELECT FROM allocation a WHERE a.incarnation = t.incarnation AND held_slot IS NOT NULL
                  AND (status = 'FAILED' OR strpos(report::text, '"type":"Timed Out"') > 0))
                  AND EXISTS (SELECT FROM job p WHERE (p.namespace, p.id) = (t.namespace, t.parent_id) AND status <> 'DEAD')
                  AND NOT EXISTS (SELECT FROM job later WHERE (later.namespace, later.parent_id) = (t.namespace, t.parent_id)
                    AND status = 'DEAD' AND later.create_index > t.create_index))\
              """,
              "ARRAY['jobs', 'deployments', 'job/' || namespace || '/' || id, 'job/' || namespace || '/' || parent_id]",
              RetentionSettings::childJobs),
          // An allocation that still answers for its slot is how a job remembers that it has run.
          // A lost one whose node is back stays while another waits for it to exit.
          new Sweep(
              "allocation",
              """
              CASE WHEN EXISTS (SELECT FROM job j WHERE j.incarnation = t.incarnation)
                THEN NOT holds_resources AND held_slot IS NULL AND modified_at <= :cutoff
                  AND NOT (status = 'LOST' AND EXISTS (SELECT FROM allocation w WHERE w.incarnation = t.incarnation
                    AND w.holds_resources AND w.intent -> 'value' ->> 'awaits' LIKE '%' || t.id || '%'))
                ELSE NOT holds_resources OR node_id NOT IN (SELECT id FROM node WHERE ready) END\
              """,
              "ARRAY['jobs', 'allocations', 'job/' || namespace || '/' || job_id, 'node/' || node_id, 'work/' || node_id]",
              RetentionSettings::allocations),
          new Sweep(
              "job_version",
              """
              NOT EXISTS (SELECT FROM job j WHERE j.incarnation = t.incarnation)
              AND NOT EXISTS (SELECT FROM allocation a WHERE a.incarnation = t.incarnation)\
              """,
              "ARRAY[]::text[]",
              _ -> Duration.ZERO),
          // A version stays while it has a tag, an instance runs it, or the job may fall back to
          // it.
          new Sweep(
              "job_version",
              """
              submitted_at <= :cutoff AND tag IS NULL
              AND EXISTS (
                SELECT FROM job j WHERE j.incarnation = t.incarnation AND j.version > t.version
                AND NOT (j.memory -> 'value' -> 'stableVersions')::jsonb @> to_jsonb(t.version)
                AND t.version NOT IN (
                  SELECT (value ->> 'version')::bigint FROM json_each(j.memory -> 'value' -> 'promoted')))
              AND (incarnation, version) NOT IN (
                SELECT incarnation, (intent -> 'value' ->> 'version')::bigint FROM allocation)\
              """,
              "ARRAY(SELECT 'job/' || j.namespace || '/' || j.id FROM job j WHERE j.incarnation = job_version.incarnation)",
              RetentionSettings::history),
          new Sweep(
              "deployment",
              "modified_at <= :cutoff AND NOT EXISTS (SELECT FROM job j WHERE j.deployment_id = t.id)",
              "ARRAY['deployments', 'job/' || namespace || '/' || job_id]",
              RetentionSettings::history),
          new Sweep(
              "evaluation",
              """
              modified_at <= :cutoff
              AND NOT EXISTS (SELECT FROM allocation a WHERE a.evaluation_id = t.id)
              AND NOT EXISTS (SELECT FROM evaluation waiting JOIN job j ON j.blocked_by = waiting.id
                WHERE (j.namespace, j.id) = (t.namespace, t.job_id) AND waiting.create_index = t.create_index)\
              """,
              "ARRAY['evaluations', 'job/' || namespace || '/' || job_id]",
              RetentionSettings::evaluations),
          new Sweep(
              "node",
              "NOT ready AND modified_at <= :cutoff AND NOT EXISTS (SELECT FROM allocation a WHERE a.node_id = t.id)",
              "ARRAY['nodes', 'fleet', 'node/' || id]",
              RetentionSettings::nodes),
          new Sweep(
              "topic",
              """
              touched_at <= :cutoff AND CASE split_part(name, '/', 1)
                WHEN 'job' THEN NOT EXISTS (SELECT FROM job j
                  WHERE j.namespace = split_part(t.name, '/', 2) AND j.id = substring(t.name FROM '^job/[^/]*/(.*)$'))
                WHEN 'node' THEN split_part(name, '/', 2) NOT IN (SELECT id::text FROM node)
                WHEN 'work' THEN split_part(name, '/', 2) NOT IN (SELECT id::text FROM node)
                WHEN 'variable' THEN NOT EXISTS (SELECT FROM variable v
                  WHERE v.namespace = split_part(t.name, '/', 2) AND v.path = substring(t.name FROM '^variable/[^/]*/(.*)$'))
                ELSE false END\
              """,
              "ARRAY[]::text[]",
              _ -> TOPIC_RETENTION));

  private final JdbcClient jdbc;
  private final Commits commits;
  private final RetentionSettings settings;
  private final Clock clock;

  GarbageCollector(JdbcClient jdbc, Commits commits, RetentionSettings settings, Clock clock) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  public void run() {
    collect(settings);
  }

  @Override
  public Duration interval() {
    return Duration.ofMinutes(5);
  }

  /** Collects everything that has ended, however recently: {@code system gc}. */
  public void collectNow() {
    collect(settings.hastened());
  }

  private void collect(RetentionSettings retention) {
    Instant now = clock.instant();
    for (Sweep sweep : SWEEPS) {
      Duration kept = sweep.retention().apply(retention);
      if (kept == null) {
        continue;
      }
      OffsetDateTime cutoff = Columns.timestamp(now.minus(kept));
      String garbage =
          "SELECT ctid FROM %s t WHERE %s LIMIT %d"
              .formatted(sweep.table(), sweep.garbage(), BATCH);
      while (jdbc.sql("SELECT EXISTS (%s)".formatted(garbage))
          .param("cutoff", cutoff)
          .query(Boolean.class)
          .single()) {
        commits.run(commit -> delete(commit, sweep, garbage, cutoff));
      }
    }
  }

  private void delete(Commit commit, Sweep sweep, String garbage, OffsetDateTime cutoff) {
    List<String> topics =
        jdbc.sql(
                """
                WITH deleted AS (DELETE FROM %s WHERE ctid = ANY (ARRAY(%s)) RETURNING %s AS topics)
                SELECT DISTINCT unnest(topics) FROM deleted\
                """
                    .formatted(sweep.table(), garbage, sweep.topics()))
            .param("cutoff", cutoff)
            .query((row, _) -> row.getString(1))
            .list();
    topics.forEach(name -> commit.touch(new Topic(name)));
    String[] nodes =
        topics.stream().filter(name -> name.startsWith("work/")).toArray(String[]::new);
    if (nodes.length > 0) {
      jdbc.sql("UPDATE node SET collected_index = ? WHERE 'work/' || id = ANY (?)")
          .params(commit.index(), nodes)
          .update();
      commit.touch(Topic.FLEET);
    }
  }
}
