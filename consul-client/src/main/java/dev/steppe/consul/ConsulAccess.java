package dev.steppe.consul;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The connections and the ACL token with which a process reaches Consul agents. */
public final class ConsulAccess implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  /** Asked for each request, so that the token can be rotated. Empty text is no token. */
  public interface TokenSource {
    String get() throws IOException;
  }

  private final HttpClient http;
  private final TokenSource token;

  /** Without {@code tls}, the JDK's authorities are trusted. */
  public ConsulAccess(@Nullable SSLContext tls, TokenSource token) {
    var builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    this.http = (tls == null ? builder : builder.sslContext(tls)).build();
    this.token = token;
  }

  public String token() throws IOException {
    return token.get();
  }

  /** A request's own timeout ends with the headers, and an agent can fall silent after those. */
  HttpResponse<byte[]> send(HttpRequest request, Duration timeout)
      throws IOException, InterruptedException {
    var answer = http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    try {
      return answer.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    } catch (TimeoutException _) {
      throw new HttpTimeoutException("request timed out");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } finally {
      answer.cancel(true);
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
