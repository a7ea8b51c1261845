package dev.steppe.cli.client.api;

import dev.steppe.cli.client.ClientException;
import dev.steppe.cli.client.Pause;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.protocol.RetryAfter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.*;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The cluster's API. Built on HttpURLConnection, which loads in a fraction of the time HttpClient
 * takes.
 */
public final class Api {
  private static final int ANSWER_MILLIS = 120_000;
  private static final int MAX_ERROR_BYTES = 1 << 20;
  private static final int TOO_MANY_REQUESTS = 429;
  private static final Duration OVERLOAD_PATIENCE = Duration.ofSeconds(30);
  private static final String BLOCK_FOR = "30s";

  /** An answer, with the index from which to wait for a newer one. */
  public record Indexed<T>(T value, long index) {}

  private final Servers servers;
  private final String namespace;
  private final String region;
  private final String token;

  public Api(Servers servers, String namespace, String region, String token) {
    if (!token.strip().matches("[!-~]*")) {
      throw new ClientException(
          "The token holds a space or a character that no token has. Check -token and NOMAD_TOKEN.");
    }
    this.servers = servers;
    this.namespace = namespace;
    this.region = region;
    this.token = token.strip();
  }

  /** As the user gave it: a name, {@code *} or empty. */
  public String namespace() {
    return namespace;
  }

  /** The same cluster and token, about another namespace. */
  public Api in(String other) {
    return new Api(servers, other, region, token);
  }

  public <T> T get(ApiPath path, Class<T> type) {
    return call("GET", path, null, type).value();
  }

  public <T> List<T> list(ApiPath path, Class<T[]> type) {
    return List.of(get(path, type));
  }

  /** Empty if the server says that there is no such thing. */
  public <T> Optional<T> find(ApiPath path, Class<T> type) {
    try {
      return Optional.of(get(path, JsonNode.class))
          .filter(found -> !found.isNull())
          .map(found -> convert(found, type));
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Waits a while for something newer than {@code index}, then answers either way. */
  public <T> Indexed<T> await(ApiPath path, long index, Class<T> type) {
    return call("GET", path.with("index", index).with("wait", BLOCK_FOR), null, type);
  }

  public <T> T put(ApiPath path, Object body, Class<T> type) {
    return call("PUT", path, body, type).value();
  }

  /** A write whose answer does not matter. */
  public void put(ApiPath path, Object body) {
    write("PUT", path, body);
  }

  public <T> T delete(ApiPath path, Class<T> type) {
    return call("DELETE", path, null, type).value();
  }

  /** A deletion that has no answer. */
  public void delete(ApiPath path) {
    write("DELETE", path, null);
  }

  private void write(String method, ApiPath path, @Nullable Object body) {
    try {
      open(method, path, body, ANSWER_MILLIS).getInputStream().close();
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  /** Copies an answer as it arrives, however long that takes. */
  public void stream(ApiPath path, OutputStream to) {
    try (InputStream from = open("GET", path, null, 0).getInputStream()) {
      byte[] buffer = new byte[8192];
      for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
        to.write(buffer, 0, read);
        to.flush();
      }
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  /** Opens a WebSocket to the server that last answered. */
  public WebSocket webSocket(ApiPath path, WebSocket.Listener listener) {
    WebSocket.Builder builder =
        HttpClient.newBuilder()
            .sslContext(servers.connector().context())
            .build()
            .newWebSocketBuilder();
    if (!token.isEmpty()) {
      builder.header("X-Nomad-Token", token);
    }
    try {
      return builder.buildAsync(uri(current().replaceFirst("^http", "ws"), path), listener).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof WebSocketHandshakeException refused) {
        int status = refused.getResponse().statusCode();
        throw new ApiException(
            status,
            refused.getResponse().body() instanceof String text && !text.isBlank()
                ? text.strip()
                : "The server answered with status %d.".formatted(status));
      }
      throw unreachable(new IOException(e.getMessage(), e));
    }
  }

  public static <T> T convert(JsonNode json, Class<T> type) {
    try {
      return WireJson.client().treeToValue(json, type);
    } catch (JacksonException e) {
      throw new ClientException(
          "The server's answer is not one that this version of steppe understands: "
              + e.getOriginalMessage(),
          e);
    }
  }

  private <T> Indexed<T> call(String method, ApiPath path, @Nullable Object body, Class<T> type) {
    try {
      HttpURLConnection connection = open(method, path, body, ANSWER_MILLIS);
      try (InputStream answer = connection.getInputStream()) {
        return new Indexed<>(
            WireJson.client().readValue(answer.readAllBytes(), type),
            connection.getHeaderFieldLong("X-Nomad-Index", 0));
      }
    } catch (IOException e) {
      throw unreachable(e);
    } catch (JacksonException e) {
      throw new ClientException(
          "%s did not answer as a Steppe server does. Check -address and NOMAD_ADDR."
              .formatted(current()),
          e);
    }
  }

  /** Comes back when overloaded servers say to. They have done nothing, so a write may too. */
  private HttpURLConnection open(
      String method, ApiPath path, @Nullable Object body, int patienceMillis) {
    Duration left = OVERLOAD_PATIENCE;
    while (true) {
      try {
        return openOnce(method, path, body, patienceMillis);
      } catch (ApiException e) {
        Duration pause = e.retryAfter().orElseThrow(() -> e);
        left = left.minus(pause);
        if (left.isNegative()) {
          throw e;
        }
        Pause.take(pause);
      }
    }
  }

  /** Tries each server in turn, but lets one at most act on a write. */
  private HttpURLConnection openOnce(
      String method, ApiPath path, @Nullable Object body, int patienceMillis) {
    byte[] bytes = body == null ? new byte[0] : WireJson.client().writeValueAsBytes(body);
    boolean write = !method.equals("GET");
    var failures = new ArrayList<ApiException>();
    for (String server : servers.inOrder()) {
      boolean mayBeApplied = false;
      try {
        HttpURLConnection connection = servers.connector().to(uri(server, path), patienceMillis);
        connect(connection, method, bytes.length);
        mayBeApplied = write;
        if (write) {
          try (OutputStream out = connection.getOutputStream()) {
            out.write(bytes);
          }
        }
        int status = connection.getResponseCode();
        servers.answered(server);
        if (status / 100 == 2) {
          return connection;
        }
        var refused =
            new ApiException(status, refusal(connection, status), retryAfter(connection, status));
        if (write ? status != TOO_MANY_REQUESTS : !refused.isPassing()) {
          throw refused;
        }
        failures.add(refused);
      } catch (IOException e) {
        if (mayBeApplied) {
          throw unreachable(
              server, e, " The request may have been applied, so it was not repeated.");
        }
        failures.add(unreachable(server, e, advice(e)));
      }
    }
    servers.noneAnswered();
    throw ApiException.ofAll(failures);
  }

  private void connect(HttpURLConnection connection, String method, int length) throws IOException {
    connection.setRequestMethod(method);
    if (!token.isEmpty()) {
      connection.setRequestProperty("X-Nomad-Token", token);
    }
    if (!method.equals("GET")) {
      connection.setRequestProperty("Content-Type", "application/json");
      connection.setDoOutput(true);
      // With a fixed length the JDK never sends a request twice, which a dispatch could not bear.
      connection.setFixedLengthStreamingMode(length);
    }
    connection.connect();
  }

  private URI uri(String server, ApiPath path) {
    return URI.create(server + path.with("namespace", namespace).with("region", region));
  }

  private String current() {
    return servers.inOrder().getFirst();
  }

  private static @Nullable Duration retryAfter(HttpURLConnection connection, int status) {
    return status == TOO_MANY_REQUESTS
        ? RetryAfter.pause(connection.getHeaderField(RetryAfter.HEADER), Math.random()).orElse(null)
        : null;
  }

  private static String refusal(HttpURLConnection connection, int status) throws IOException {
    try (InputStream error = connection.getErrorStream()) {
      String text =
          error == null
              ? ""
              : new String(error.readNBytes(MAX_ERROR_BYTES), StandardCharsets.UTF_8).strip();
      return text.isEmpty() ? "The server answered with status %d.".formatted(status) : text;
    }
  }

  private ApiException unreachable(IOException cause) {
    return unreachable(current(), cause, "");
  }

  private static ApiException unreachable(String server, IOException cause, String advice) {
    String why = cause instanceof UnknownHostException ? "unknown host" : cause.getMessage();
    return new ApiException(
        "No answer from a server at %s (%s).%s".formatted(server, why, advice), cause);
  }

  private static String advice(IOException cause) {
    if (cause instanceof SSLHandshakeException) {
      return " Name the authority of its certificate with -ca-cert or NOMAD_CACERT.";
    }
    return cause instanceof ConnectException || cause instanceof UnknownHostException
        ? " Start one with `steppe dev`, or name yours with -address or NOMAD_ADDR."
        : "";
  }
}
