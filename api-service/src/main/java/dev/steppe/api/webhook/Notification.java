package dev.steppe.api.webhook;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Alert;
import java.nio.charset.StandardCharsets;
import org.springframework.web.util.UriUtils;

/**
 * Something to tell a namespace's webhooks of.
 *
 * @param subject each webhook hears of one subject once
 * @param text for people
 * @param page the dashboard's path that shows more
 */
public record Notification(
    Kind kind, String namespace, String job, String subject, String text, String page) {
  public enum Kind {
    PROPOSAL,
    CANARY_AWAITS_PROMOTION,
    DEPLOYMENT_FAILED,
    DRAIN_STALLED,
    /** Sent on request, to one webhook. */
    TEST
  }

  public static Notification of(JobKey job, Alert alert) {
    return new Notification(
        Kind.valueOf(alert.kind().name()),
        job.namespace(),
        job.id(),
        alert.subject(),
        alert.text(),
        alert.deployment() == null
            ? "/ui/jobs/%s@%s"
                .formatted(UriUtils.encode(job.id(), StandardCharsets.UTF_8), job.namespace())
            : "/ui/deployments/" + alert.deployment());
  }
}
