package dev.steppe.api.webhook;

import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.wire.json.WireNames;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The notifications that wait. Each webhook gets its own in order, and so one at a time. */
@Component
public class NotificationOutbox {
  /** Longer than a request may take. */
  private static final Duration LEASE = Duration.ofSeconds(15);

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final Duration PATIENCE = Duration.ofHours(24);
  private static final Duration KEPT = Duration.ofDays(7);
  private static final String INSERT =
      """
      INSERT INTO notification (id, namespace, webhook, subject, message, created_at, due_at)
      SELECT gen_random_uuid(), namespace, name, ?, ?::json, now(), now() FROM webhook
      WHERE namespace = ? AND (? = ANY (events) OR name = ?) ON CONFLICT DO NOTHING\
      """;

  /** One server's right to try a notification. */
  record Delivery(
      UUID id, String webhook, Notification notification, Instant createdAt, int attempt) {}

  private final JdbcClient jdbc;

  NotificationOutbox(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Called within the commit that it tells of, so that there is never one without the other. */
  public void add(Commit commit, Notification notification) {
    add(commit, notification, "");
  }

  /** Also for the webhook of that name, whatever its events. */
  void add(Commit commit, Notification notification, String webhook) {
    commit.queue(
        INSERT,
        DigestUtils.sha256Hex(notification.subject()),
        Documents.write(notification),
        notification.namespace(),
        WireNames.of(notification.kind()),
        webhook);
  }

  public void deleteOld() {
    jdbc.sql(
            "DELETE FROM notification WHERE due_at IS NULL AND created_at < now() - make_interval(secs => ?)")
        .param(KEPT.toSeconds())
        .update();
  }

  /** Takes the first of each webhook's, where that is due. A dead server's falls due again. */
  List<Delivery> claim() {
    return jdbc.sql(
            """
            UPDATE notification SET due_at = now() + make_interval(secs => ?), attempts = attempts + 1
            WHERE due_at <= now() AND id IN (
              SELECT DISTINCT ON (namespace, webhook) id FROM notification WHERE due_at IS NOT NULL
              ORDER BY namespace, webhook, position)
            RETURNING id, webhook, message, created_at, attempts\
            """)
        .param(LEASE.toSeconds())
        .query((row, _) ->
            new Delivery(
                row.getObject("id", UUID.class),
                row.getString("webhook"),
                Documents.read(row.getString("message"), Notification.class),
                Columns.instant(row, "created_at"),
                row.getInt("attempts")))
        .list();
  }

  /** With an empty problem it was delivered, and otherwise it is given up. */
  void finish(Delivery delivery, String problem) {
    jdbc.sql("UPDATE notification SET due_at = NULL, problem = ? WHERE id = ?")
        .params(problem, delivery.id())
        .update();
  }

  void retry(Delivery delivery, String problem) {
    jdbc.sql(
            """
            UPDATE notification SET problem = ?, due_at = CASE WHEN created_at > now() - make_interval(secs => ?)
              THEN now() + make_interval(secs => least(?, 2 ^ least(attempts - 1, 16))) END
            WHERE id = ? AND attempts = ? AND due_at IS NOT NULL\
            """)
        .params(
            problem,
            PATIENCE.toSeconds(),
            LONGEST_PAUSE.toSeconds(),
            delivery.id(),
            delivery.attempt())
        .update();
  }
}
