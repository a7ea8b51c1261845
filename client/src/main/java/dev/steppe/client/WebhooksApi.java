package dev.steppe.client;

import dev.steppe.wire.webhook.WebhookView;
import java.util.List;
import java.util.Map;

/** Where a namespace's notifications go. */
public record WebhooksApi(Transport http) {
  public ApiQuery<List<WebhookView>> list() {
    return http.list(ApiPath.of("steppe/webhooks"), WebhookView.class);
  }

  public WebhookView apply(String name, WebhookView.WebhookRequest request) {
    return http.put(ApiPath.of("steppe/webhook/{}", name), request, WebhookView.class);
  }

  public void test(String name) {
    http.put(ApiPath.of("steppe/webhook/{}/test", name), Map.of());
  }

  public void delete(String name) {
    http.delete(ApiPath.of("steppe/webhook/{}", name));
  }
}
