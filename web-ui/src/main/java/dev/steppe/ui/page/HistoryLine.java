package dev.steppe.ui.page;

import dev.steppe.api.audit.AuditEntry;
import dev.steppe.core.cluster.JobKey;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One line of a history: when, what, and to what or by whom. */
public record HistoryLine(
    RelativeTime at, String what, String detail, String who, @Nullable Link subject) {

  public static HistoryLine of(AuditEntry entry, Instant now) {
    Link subject =
        switch (entry.kind()) {
          case JOB -> Links.job(new JobKey(entry.namespace(), entry.subject()));
          case ALLOCATION -> Links.allocation(UUID.fromString(entry.subject()));
          case NODE ->
              Links.node(
                  UUID.fromString(entry.subject()),
                  Links.shortId(UUID.fromString(entry.subject())));
          case TOKEN, BINDING_RULE -> null;
          case VARIABLE, VOLUME, NAMESPACE, SYSTEM, POLICY, ROLE, AUTH_METHOD ->
              new Link(entry.subject(), "");
        };
    return new HistoryLine(
        RelativeTime.of(entry.time(), now),
        entry.action().replace('.', ' '),
        entry.detail(),
        who(entry),
        subject);
  }

  private static String who(AuditEntry entry) {
    if (entry.accessor().isEmpty()) {
      return "";
    }
    return entry.actor().isBlank()
        ? "token " + Links.shortId(UUID.fromString(entry.accessor()))
        : entry.actor();
  }
}
