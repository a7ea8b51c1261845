package dev.steppe.api.evaluation;

import dev.steppe.api.platform.db.Columns;
import dev.steppe.core.cluster.JobKey;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * The jobs to look at again, each at most once. Triggers are queued in the commit that causes them.
 * A lease only saves duplicate work: the commit's own recheck is what keeps decisions safe.
 */
@Component
public class EvaluationQueue {
  public static final String CHANNEL = "steppe_evaluations";

  private static final Duration LEASE = Duration.ofSeconds(10);

  /** A job that one worker has taken, as the queue stood at {@code generation}. */
  public record Lease(JobKey job, Trigger trigger, long generation) {}

  private final JdbcClient jdbc;

  EvaluationQueue(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public void add(UUID incarnation, Trigger trigger, Instant due) {
    addAll(List.of(incarnation), trigger, due);
  }

  public void addAll(Collection<UUID> incarnations, Trigger trigger, Instant due) {
    addWhere(
        "incarnation = ANY (?)",
        List.<Object>of((Object) incarnations.toArray(UUID[]::new)),
        trigger,
        due);
  }

  /** Queues the jobs that now have these names. */
  public void addNamed(List<JobKey> jobs, Trigger trigger, Instant due) {
    addWhere(
        "(namespace, id) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
        List.<Object>of(
            jobs.stream().map(JobKey::namespace).toArray(String[]::new),
            jobs.stream().map(JobKey::id).toArray(String[]::new)),
        trigger,
        due);
  }

  /** Queues the jobs that wait for room. */
  public void addBlocked(Instant due) {
    addWhere("blocked_by IS NOT NULL", List.of(), Trigger.QUEUED_ALLOCATIONS, due);
  }

  /** Queues every job that may now have more nodes to choose from. */
  public void addBlockedAndSystem(Instant due) {
    addWhere("blocked_by IS NOT NULL OR on_every_node", List.of(), Trigger.QUEUED_ALLOCATIONS, due);
  }

  /** Queues every job that a change of these nodes can matter to. */
  public void addConcernedWith(List<UUID> nodes, Instant due) {
    addWhere(
        """
        (namespace, id) IN (
          SELECT namespace, id FROM job WHERE blocked_by IS NOT NULL OR on_every_node UNION ALL
          SELECT namespace, job_id FROM allocation WHERE node_id = ANY (?) AND (holds_resources OR held_slot IS NOT NULL))\
        """,
        List.<Object>of((Object) nodes.toArray(UUID[]::new)),
        Trigger.NODE_UPDATE,
        due);
  }

  // The transaction is the generation: a count would start again with each row, and a worker that
  // outlived its row would then take a later trigger for the one that it had served.
  private void addWhere(String condition, List<Object> arguments, Trigger trigger, Instant due) {
    jdbc.sql(
            """
            WITH queued AS (
              INSERT INTO evaluation_queue AS q (namespace, job_id, due_at, triggered_by, generation, priority, create_index)
              SELECT namespace, id, ?, ?, pg_current_xact_id()::text::bigint, priority, create_index FROM job WHERE %s
              ON CONFLICT (namespace, job_id) DO UPDATE SET generation = excluded.generation, priority = excluded.priority,
                triggered_by = CASE WHEN excluded.due_at < q.due_at OR q.leased_until > excluded.due_at THEN excluded.triggered_by ELSE q.triggered_by END,
                due_at = least(q.due_at, excluded.due_at)
              RETURNING 1)
            SELECT pg_notify('%s', '') FROM queued LIMIT 1\
            """
                .formatted(condition, CHANNEL))
        .param(Columns.timestamp(due))
        .param(trigger.name())
        .params(arguments)
        .query()
        .listOfRows();
  }

  /**
   * Takes the most urgent jobs that are due, in that order. A job that waits for room is held back
   * while a more important one that also waits is due, so that free room goes by priority across
   * all workers.
   */
  public List<Lease> take(Instant now, int most) {
    return jdbc.sql(
            """
            WITH due AS MATERIALIZED (
              SELECT namespace, job_id FROM evaluation_queue q
              WHERE due_at <= :now AND (leased_until IS NULL OR leased_until <= :now)
                AND (SELECT j.blocked_by IS NULL OR NOT EXISTS (
                    SELECT FROM job higher JOIN evaluation_queue h ON (higher.namespace, higher.id) = (h.namespace, h.job_id)
                    WHERE higher.blocked_by IS NOT NULL AND higher.priority > j.priority AND h.due_at <= :now)
                  FROM job j WHERE (j.namespace, j.id) = (q.namespace, q.job_id))
              ORDER BY priority DESC, due_at, create_index
              LIMIT %d FOR UPDATE SKIP LOCKED),
            taken AS (
              UPDATE evaluation_queue SET leased_until = :leaseEnd WHERE (namespace, job_id) IN (TABLE due) RETURNING *)
            SELECT namespace, job_id, triggered_by, generation FROM taken ORDER BY priority DESC, due_at, create_index\
            """
                .formatted(most))
        .param("now", Columns.timestamp(now))
        .param("leaseEnd", Columns.timestamp(now.plus(LEASE)))
        .query((row, _) ->
            new Lease(
                new JobKey(row.getString(1), row.getString(2)),
                Trigger.valueOf(row.getString(3)),
                row.getLong(4)))
        .list();
  }

  /** Gives a job back, to be due at {@code next} or never. A trigger that came meanwhile stands. */
  public void release(Lease lease, @Nullable Instant next) {
    release(lease, next, null);
  }

  /** The same, but if it stays in the queue, it rests until {@code rested} whatever falls due. */
  public void release(Lease lease, @Nullable Instant next, @Nullable Instant rested) {
    OffsetDateTime until = rested == null ? null : Columns.timestamp(rested);
    String row = " WHERE namespace = :namespace AND job_id = :job";
    String untriggered = row + " AND generation = :generation";
    var key =
        Map.of(
            "namespace",
            lease.job().namespace(),
            "job",
            lease.job().id(),
            "generation",
            lease.generation());
    int settled =
        next == null
            ? jdbc.sql("DELETE FROM evaluation_queue" + untriggered).params(key).update()
            : jdbc.sql(
                    "UPDATE evaluation_queue SET leased_until = :until, due_at = :next, triggered_by = :trigger"
                        + untriggered)
                .params(key)
                .param("until", until)
                .param("next", Columns.timestamp(next))
                .param("trigger", Trigger.TIMER.name())
                .update();
    if (settled == 0) {
      jdbc.sql("UPDATE evaluation_queue SET leased_until = :until" + row)
          .params(key)
          .param("until", until)
          .update();
    }
  }

  /** When the next job that is not due yet, or is leased, can be taken. */
  public Optional<Instant> nextDue(Instant now) {
    return jdbc.sql(
            """
            SELECT greatest(due_at, leased_until) AS due FROM evaluation_queue
            WHERE greatest(due_at, leased_until) > ? ORDER BY 1 LIMIT 1\
            """)
        .param(Columns.timestamp(now))
        .query((row, _) -> Columns.instant(row, "due"))
        .optional();
  }
}
