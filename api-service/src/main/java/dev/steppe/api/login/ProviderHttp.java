package dev.steppe.api.login;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.wire.json.WireJson;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslStoreBundle;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Calls a provider, within limits of time and size. It follows no redirect. */
final class ProviderHttp {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final int MAX_BYTES = 1 << 20;

  private final HttpClient http;

  ProviderHttp(String authorities) {
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .sslContext(trusting(authorities))
            .build();
  }

  /** Whether nobody on the way could read or change what is sent there. */
  static boolean isSafe(String url) {
    try {
      URI uri = URI.create(url);
      String host = uri.getHost();
      return host != null
          && uri.getUserInfo() == null
          && ("https".equals(uri.getScheme())
              || ("http".equals(uri.getScheme())
                  && (host.equals("localhost")
                      || InetAddress.ofLiteral(host).isLoopbackAddress())));
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  static SSLContext trusting(String authorities) {
    try {
      return SslBundle.of(
              authorities.isEmpty()
                  ? SslStoreBundle.NONE
                  : new PemSslStoreBundle(
                      null,
                      PemSslStore.of(
                          Objects.requireNonNull(PemContent.of(authorities)).getCertificates(),
                          null)))
          .createSslContext();
    } catch (IllegalStateException | IllegalArgumentException _) {
      throw Refusal.invalid("DiscoveryCaPem and JWKSCACert must hold PEM certificates.");
    }
  }

  /** {@code what} is what a refusal calls the thing that was asked for. */
  JsonNode json(String what, HttpRequest.Builder request) {
    HttpResponse<String> answer = send(what, request.header("Accept", "application/json").build());
    JsonNode body;
    try {
      body = WireJson.client().readTree(answer.body());
    } catch (JacksonException _) {
      body = WireJson.client().missingNode();
    }
    if (answer.statusCode() == 200 && body.isObject()) {
      return body;
    }
    // The description may repeat what was sent, so only the code is told.
    String error = body.path("error").asString("");
    if (answer.statusCode() / 100 == 4 && error.matches("[a-z_]{1,40}")) {
      throw LoginRefusals.denied("the provider refused to give %s (%s)".formatted(what, error));
    }
    throw LoginRefusals.providerFailed(
        "asked for %s, the provider answered with status %d and no usable JSON"
            .formatted(what, answer.statusCode()));
  }

  private HttpResponse<String> send(String what, HttpRequest request) {
    var answer =
        http.sendAsync(
            request,
            HttpResponse.BodyHandlers.limiting(HttpResponse.BodyHandlers.ofString(), MAX_BYTES));
    try {
      return answer.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw LoginRefusals.providerFailed(
          "the server could not get %s from the provider (%s)"
              .formatted(
                  what, Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw LoginRefusals.providerFailed("the server is stopping");
    } finally {
      answer.cancel(true);
    }
  }
}
