package dev.steppe.api.webhook;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.wire.webhook.WebhookView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Namespaces")
@Allow(Who.MANAGERS)
class WebhookController {
  private final Webhooks webhooks;
  private final NotificationOutbox outbox;
  private final Commits commits;

  WebhookController(Webhooks webhooks, NotificationOutbox outbox, Commits commits) {
    this.webhooks = webhooks;
    this.outbox = outbox;
    this.commits = commits;
  }

  @Operation(summary = "List webhooks, and how their deliveries stand")
  @GetMapping("/v1/steppe/webhooks")
  List<WebhookView> listWebhooks(NamespaceScope scope) {
    return webhooks.list(scope.listed());
  }

  @Operation(summary = "Make or change a webhook; a new secret is shown only in this answer")
  @WriteMapping("/v1/steppe/webhook/{name}")
  WebhookView applyWebhook(
      @PathVariable String name,
      @RequestBody WebhookView.WebhookRequest request,
      NamespaceScope scope) {
    return webhooks.apply(scope.namespace(), name, request);
  }

  @Operation(summary = "Send a webhook a notification that means nothing")
  @WriteMapping("/v1/steppe/webhook/{name}/test")
  ResponseEntity<Void> testWebhook(@PathVariable String name, NamespaceScope scope) {
    var test =
        new Notification(
            Notification.Kind.TEST,
            scope.namespace(),
            "",
            UUID.randomUUID().toString(),
            "This is a test of the webhook \"%s\".".formatted(name),
            "/ui");
    return Responses.done(
        commits.run(
            commit -> outbox.add(commit, test, webhooks.get(scope.namespace(), name).name())));
  }

  @Operation(summary = "Delete a webhook, and what still waits for it")
  @DeleteMapping("/v1/steppe/webhook/{name}")
  ResponseEntity<Void> deleteWebhook(@PathVariable String name, NamespaceScope scope) {
    return Responses.done(webhooks.delete(scope.namespace(), name));
  }
}
