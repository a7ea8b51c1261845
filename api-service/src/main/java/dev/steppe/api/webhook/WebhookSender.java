package dev.steppe.api.webhook;

import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.webhook.NotificationOutbox.Delivery;
import dev.steppe.wire.json.WireNames;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Sends what is due. Each request has a thread, so that a slow receiver holds up no other. */
@Component
class WebhookSender implements PeriodicTask, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(WebhookSender.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** The receiver will never take this body, and it must not hold up the next. */
  private static final Set<Integer> FINAL = Set.of(400, 413, 422);

  private final NotificationOutbox outbox;
  private final Webhooks webhooks;
  private final WebhookSettings settings;
  private final Clock clock;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  // It follows no redirect, which could lead to a host that is not allowed.
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  WebhookSender(
      NotificationOutbox outbox, Webhooks webhooks, WebhookSettings settings, Clock clock) {
    this.outbox = outbox;
    this.webhooks = webhooks;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  public void run() {
    outbox.claim().forEach(delivery -> threads.execute(() -> deliver(delivery)));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    http.shutdownNow();
  }

  private void deliver(Delivery delivery) {
    try {
      try {
        int status = send(delivery);
        String problem = status / 100 == 2 ? "" : "It answers with status " + status;
        if (problem.isEmpty() || FINAL.contains(status)) {
          outbox.finish(delivery, problem);
          run();
        } else {
          retry(delivery, problem);
        }
      } catch (IOException | Refusal e) {
        retry(delivery, String.valueOf(e.getMessage()));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } catch (DataAccessException | RejectedExecutionException e) {
      log.debug("Notification {} falls due again when its lease ends", delivery.id(), e);
    }
  }

  private void retry(Delivery delivery, String problem) {
    if (delivery.attempt() == 1) {
      log.warn(
          "Webhook {} of namespace {} will be tried again: {}",
          delivery.webhook(),
          delivery.notification().namespace(),
          problem);
    }
    outbox.retry(delivery, problem);
  }

  private int send(Delivery delivery) throws IOException, InterruptedException {
    Target target =
        webhooks
            .targetOf(delivery.notification().namespace(), delivery.webhook())
            .orElseThrow(() -> Refusal.notFound("webhook"));
    settings
        .objectionTo(WebhookSettings.originOf(target.url()).orElseThrow())
        .ifPresent(why -> {
          throw Refusal.invalid(why);
        });
    var pending =
        http.sendAsync(
            target.request(delivery.id(), clock.instant(), body(delivery)),
            HttpResponse.BodyHandlers.discarding());
    try {
      return pending.get(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS).statusCode();
    } catch (TimeoutException | ExecutionException e) {
      // Only the kind of failure, since a message may quote the URL.
      throw new IOException(
          "It does not answer (%s)"
              .formatted(Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName()));
    } finally {
      pending.cancel(true);
    }
  }

  /** Chat programs show {@code text} and pass over the rest. */
  private String body(Delivery delivery) {
    Notification notification = delivery.notification();
    String link =
        settings.dashboardUrl().isEmpty() ? "" : settings.dashboardUrl() + notification.page();
    return JsonMapper.shared()
        .createObjectNode()
        .put(
            "text",
            (plain("[%s] %s".formatted(notification.namespace(), notification.text())) + " " + link)
                .strip())
        .put("mrkdwn", false)
        .put("event", WireNames.of(notification.kind()))
        .put("time", delivery.createdAt().toString())
        .put("namespace", notification.namespace())
        .put("job", notification.job())
        .put("message", notification.text())
        .put("link", link)
        .toString();
  }

  /** A name or a comment must neither make a link nor call a whole channel. */
  private static String plain(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("](", "] (")
        .replaceAll("(?i)@(?=channel|here|all|everyone)", "@ ");
  }
}
