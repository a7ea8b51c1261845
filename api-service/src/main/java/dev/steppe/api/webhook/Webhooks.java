package dev.steppe.api.webhook;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.namespace.NamespaceOccupant;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.variable.SealedValues;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.wire.json.WireNames;
import dev.steppe.wire.webhook.WebhookView;
import dev.steppe.wire.webhook.WebhookView.WebhookRequest;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Makes, lists and deletes webhooks. */
@Component
class Webhooks implements NamespaceOccupant {
  private static final String KIND = "webhook";
  private static final int MOST = 10;
  private static final int LONGEST_URL = 2_000;
  private static final List<String> EVENTS =
      Stream.of(Notification.Kind.values())
          .filter(kind -> kind != Notification.Kind.TEST)
          .map(WireNames::of)
          .toList();

  private final JdbcClient jdbc;
  private final SealedValues sealed;
  private final WebhookSettings settings;
  private final Namespaces namespaces;
  private final Commits commits;
  private final AuditTrail audit;

  Webhooks(
      JdbcClient jdbc,
      SealedValues sealed,
      WebhookSettings settings,
      Namespaces namespaces,
      Commits commits,
      AuditTrail audit) {
    this.jdbc = jdbc;
    this.sealed = sealed;
    this.settings = settings;
    this.namespaces = namespaces;
    this.commits = commits;
    this.audit = audit;
  }

  /** The namespace {@code *} means all of them. */
  List<WebhookView> list(String namespace) {
    return jdbc.sql(
            """
            SELECT webhook.namespace, name, origin, events, count(due_at) AS waiting,
              count(*) FILTER (WHERE due_at IS NULL AND problem <> '') AS given_up,
              (array_agg(problem ORDER BY position DESC) FILTER (WHERE attempts > 0))[1] AS problem
            FROM webhook LEFT JOIN notification sent ON (sent.namespace, sent.webhook) = (webhook.namespace, name)
            WHERE ? IN (webhook.namespace, '*') GROUP BY 1, 2 ORDER BY 1, 2\
            """)
        .param(namespace)
        .query((row, _) ->
            new WebhookView(
                row.getString("namespace"),
                row.getString("name"),
                row.getString("origin"),
                List.of((String[]) row.getArray("events").getArray()),
                "",
                row.getInt("waiting"),
                row.getInt("given_up"),
                Objects.requireNonNullElse(row.getString("problem"), "")))
        .list();
  }

  WebhookView get(String namespace, String name) {
    return find(namespace, name).orElseThrow(() -> Refusal.notFound(KIND));
  }

  Optional<Target> targetOf(String namespace, String name) {
    return sealed
        .find(KIND, namespace + "/" + name)
        .map(bytes -> Documents.read(new String(bytes, StandardCharsets.UTF_8), Target.class));
  }

  /** The answer has the signing secret, if that is new. */
  WebhookView apply(String namespace, String name, WebhookRequest request) {
    NameRules.checkName(KIND, name);
    String url = RequestFields.required(request.url(), "URL");
    String origin =
        WebhookSettings.originOf(url)
            .filter(_ -> url.length() <= LONGEST_URL)
            .orElseThrow(() ->
                Refusal.invalid(
                    "The URL must be an http or https address of at most %d characters, with no user or password."
                        .formatted(LONGEST_URL)));
    settings
        .objectionTo(origin)
        .ifPresent(why -> {
          throw Refusal.invalid(why + ".");
        });
    Set<String> asked = RequestFields.set(request.events());
    if (!EVENTS.containsAll(asked)) {
      throw Refusal.invalid("A webhook's events are %s.".formatted(String.join(", ", EVENTS)));
    }
    List<String> events =
        EVENTS.stream().filter(event -> asked.isEmpty() || asked.contains(event)).toList();
    sealed.requireKey();
    return commits.call(commit -> {
      namespaces.require(namespace);
      Optional<Target> before = targetOf(namespace, name);
      if (before.isEmpty() && list(namespace).size() >= MOST) {
        throw Refusal.invalid("A namespace can have %d webhooks.".formatted(MOST));
      }
      Optional<String> kept = before.filter(_ -> !request.newSecret()).map(Target::secret);
      var target = new Target(url, kept.orElseGet(Target::newSecret));
      if (!before.equals(Optional.of(target)) || !get(namespace, name).events().equals(events)) {
        sealed.put(
            commit,
            KIND,
            namespace + "/" + name,
            Documents.write(target).getBytes(StandardCharsets.UTF_8));
        jdbc.sql(
                "INSERT INTO webhook VALUES (?, ?, ?, ?) ON CONFLICT (namespace, name) DO UPDATE SET origin = excluded.origin, events = excluded.events")
            .params(namespace, name, origin, events.toArray(String[]::new))
            .update();
        record(
            commit,
            "put-webhook",
            namespace,
            "Webhook %s, to %s, for %s".formatted(name, origin, String.join(", ", events)));
      }
      return Copy.with(
          get(namespace, name), WebhookView::secret, kept.isPresent() ? "" : target.secret());
    });
  }

  /** What still waits for it is dropped. */
  long delete(String namespace, String name) {
    return commits.run(commit -> {
      if (jdbc.sql("DELETE FROM webhook WHERE namespace = ? AND name = ?")
              .params(namespace, name)
              .update()
          == 0) {
        throw Refusal.notFound(KIND);
      }
      sealed.remove(KIND, namespace + "/" + name);
      record(commit, "delete-webhook", namespace, "Webhook " + name);
    });
  }

  @Override
  public Optional<String> remainsIn(String namespace) {
    return list(namespace).stream()
        .findFirst()
        .map(webhook -> "webhooks, such as \"%s\"".formatted(webhook.name()));
  }

  private Optional<WebhookView> find(String namespace, String name) {
    return list(namespace).stream().filter(webhook -> webhook.name().equals(name)).findFirst();
  }

  private void record(Commit commit, String verb, String namespace, String detail) {
    audit.record(commit, new AuditEvent(AuditEvent.Kind.NAMESPACE, verb, "", namespace, detail));
  }
}
