package dev.steppe.agent.vault;

import dev.steppe.agent.host.TlsSettings;
import dev.steppe.jobspec.template.TextTemplate;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.NullNode;

/** Calls one Vault cluster, in one of its namespaces. */
public final class VaultClient implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final int MAX_QUOTED = 300;

  /** What Vault answered, and what time it was there. */
  public record Answer(int status, JsonNode body, Instant at) {
    public boolean succeeded() {
      return status / 100 == 2;
    }

    /** Whether asking again cannot help. */
    boolean isFinal() {
      return List.of(400, 403, 404).contains(status);
    }

    public String errors() {
      String all =
          body.path("errors")
              .valueStream()
              .map(error -> error.asString(""))
              .collect(Collectors.joining("; "))
              .replaceAll("\\s+", " ")
              .strip();
      return all.substring(0, Math.min(all.length(), MAX_QUOTED));
    }

    @Override
    public String toString() {
      return "Answer[" + status + "]";
    }
  }

  private final URI address;
  private final String namespace;
  private final HttpClient http;

  public VaultClient(URI address, String namespace, TlsSettings tls) throws IOException {
    // A standby sends its callers on to the active server.
    this(
        address,
        namespace,
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .sslContext(tls.context())
            .build());
  }

  private VaultClient(URI address, String namespace, HttpClient http) {
    this.address = address;
    this.namespace = namespace;
    this.http = http;
  }

  /** The same connections, for that namespace unless it is empty. */
  VaultClient within(String other) {
    return other.isEmpty() ? this : new VaultClient(address, other, http);
  }

  String namespace() {
    return namespace;
  }

  public Answer read(String token, String path, Map<String, String> parameters)
      throws IOException, InterruptedException {
    String query =
        parameters.entrySet().stream()
            .map(each -> escape(each.getKey()) + "=" + escape(each.getValue()))
            .collect(Collectors.joining("&"));
    return send(token, request(path, query));
  }

  public Answer write(String token, String path, Map<String, ?> body)
      throws IOException, InterruptedException {
    return send(
        token,
        request(path, "")
            .PUT(
                HttpRequest.BodyPublishers.ofByteArray(
                    JsonMapper.shared().writeValueAsBytes(body))));
  }

  /**
   * For an answer that did not succeed. Only Vault's word on itself is quoted: any other could
   * quote the request.
   */
  public IOException failure(Answer answer) {
    return new IOException(
        switch (answer.status()) {
          case 403 -> "Vault's policies do not allow this";
          case 503 -> "Vault at %s is unavailable: %s".formatted(address, answer.errors());
          default -> "Vault at %s answers with status %d".formatted(address, answer.status());
        });
  }

  @Override
  public void close() {
    http.shutdownNow();
  }

  private HttpRequest.Builder request(String path, String query) {
    return HttpRequest.newBuilder(
        address.resolve(
            "/v1/" + escape(path).replace("%2F", "/") + (query.isEmpty() ? "" : "?" + query)));
  }

  private Answer send(String token, HttpRequest.Builder request)
      throws IOException, InterruptedException {
    if (!token.isEmpty()) {
      request.header("X-Vault-Token", token);
    }
    if (!namespace.isEmpty()) {
      request.header("X-Vault-Namespace", namespace);
    }
    var pending =
        http.sendAsync(
            request.build(),
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofByteArray(), TextTemplate.MAX_BYTES));
    try {
      HttpResponse<byte[]> response = pending.get(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
      boolean json =
          response.headers().firstValue("Content-Type").orElse("").startsWith("application/json");
      return new Answer(
          response.statusCode(),
          json ? JsonMapper.shared().readTree(response.body()) : NullNode.getInstance(),
          response
              .headers()
              .firstValue("Date")
              .map(date -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from))
              .orElseGet(Instant::now));
    } catch (TimeoutException | ExecutionException | JacksonException e) {
      Throwable why =
          e instanceof ExecutionException ? Objects.requireNonNullElse(e.getCause(), e) : e;
      throw new IOException(
          "Vault at %s does not answer (%s)".formatted(address, why.getClass().getSimpleName()));
    } finally {
      pending.cancel(true);
    }
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }
}
