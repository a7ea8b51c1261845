package dev.steppe.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.wire.protocol.RetryAfter;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls the server. HttpURLConnection takes less of the shared machine than HttpClient does. */
final class Http {
  private static final int MOST_ATTEMPTS = 30;
  private static final Duration PATIENCE = Duration.ofMinutes(6);

  /** A successful answer. */
  static final class Answer {
    final byte[] body;
    final long index;

    private Answer(byte[] body, long index) {
      this.body = body;
      this.index = index;
    }

    JsonNode json() {
      return JsonMapper.shared().readTree(body);
    }
  }

  private final URI server;
  private final Map<String, String> headers;
  private final LongAdder refusals;

  Http(URI server) {
    this(server, Map.of(), new LongAdder());
  }

  private Http(URI server, Map<String, String> headers, LongAdder refusals) {
    this.server = server;
    this.headers = headers;
    this.refusals = refusals;
  }

  /** A caller that sends these headers instead. */
  Http with(Map<String, String> others) {
    return new Http(server, others, refusals);
  }

  /** How often the server has told any caller to come back later. */
  long refusals() {
    return refusals.sum();
  }

  Answer get(String path) {
    return call("GET", path, null);
  }

  Answer post(String path, String body) {
    return post(path, body.getBytes(UTF_8));
  }

  Answer post(String path, byte[] body) {
    return call("POST", path, body);
  }

  Answer delete(String path) {
    return call("DELETE", path, null);
  }

  private Answer call(String method, String path, byte @Nullable [] body) {
    try {
      for (int attempt = 1; ; attempt++) {
        HttpURLConnection connection = send(method, path, body);
        int status = connection.getResponseCode();
        if (status / 100 == 2) {
          return new Answer(
              read(connection.getInputStream()), connection.getHeaderFieldLong("X-Nomad-Index", 0));
        }
        String error = new String(read(connection.getErrorStream()), UTF_8);
        if ((status != 429 && status != 503) || attempt == MOST_ATTEMPTS) {
          throw new LoadFailure("%s %s answered %d: %s".formatted(method, path, status, error));
        }
        refusals.increment();
        Thread.sleep(Duration.ofSeconds(connection.getHeaderFieldLong(RetryAfter.HEADER, 1)));
      }
    } catch (IOException | InterruptedException e) {
      throw new LoadFailure(method + " " + path, e);
    }
  }

  private HttpURLConnection send(String method, String path, byte @Nullable [] body)
      throws IOException {
    var connection =
        (HttpURLConnection) URI.create(server + path).toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestMethod(method);
    connection.setReadTimeout((int) PATIENCE.toMillis());
    headers.forEach(connection::setRequestProperty);
    if (body != null) {
      connection.setDoOutput(true);
      connection.getOutputStream().write(body);
    }
    return connection;
  }

  private static byte[] read(@Nullable InputStream stream) throws IOException {
    try (stream) {
      return stream == null ? new byte[0] : stream.readAllBytes();
    }
  }
}
