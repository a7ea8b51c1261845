package dev.steppe.wire.webhook;

import dev.steppe.wire.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a namespace's notifications go.
 *
 * @param origin only that much of its URL, since the rest is often a secret
 * @param secret only in the answer that made it
 */
@Wire
public record WebhookView(
    String namespace,
    String name,
    String origin,
    List<String> events,
    String secret,
    int waiting,
    int givenUp,
    String problem) {
  /** A webhook to make or change. With no events it gets them all. */
  @Wire(skipping = WebhookView.class)
  public record WebhookRequest(
      @Nullable String url, @Nullable List<String> events, boolean newSecret) {
    @Override
    public String toString() {
      return "WebhookRequest";
    }
  }

  @Override
  public String toString() {
    return "WebhookView[" + name + "]";
  }
}
