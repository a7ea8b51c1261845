package dev.steppe.sync;

import dev.steppe.jobspec.text.CredentialFiles;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import org.springframework.core.env.PropertyResolver;

/** The connections and credentials with which a worker reaches Consul agents. */
final class ConsulAccess implements AutoCloseable {
  private static final String PREFIX = "steppe.consul.";
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final CredentialFiles FILES =
      new CredentialFiles(file -> Files.readAllBytes(Path.of(file)));

  private final HttpClient http;
  private final String token;
  private final String tokenFile;

  private ConsulAccess(HttpClient http, String token, String tokenFile) {
    this.http = http;
    this.token = token;
    this.tokenFile = tokenFile;
  }

  static ConsulAccess from(PropertyResolver settings) {
    String token = settings.getProperty(PREFIX + "token", "");
    String tokenFile = settings.getProperty(PREFIX + "token-file", "");
    if (!token.isEmpty() && !tokenFile.isEmpty()) {
      throw new IllegalArgumentException("Give Consul's token or a token file, not both");
    }
    currentToken(token, tokenFile);
    HttpClient.Builder http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    configureTls(settings, http);
    return new ConsulAccess(http.build(), token, tokenFile);
  }

  private static void configureTls(PropertyResolver settings, HttpClient.Builder http) {
    CredentialFiles.Pem pem;
    try {
      pem =
          FILES.pem(
              settings.getProperty(PREFIX + "ca-file", ""),
              settings.getProperty(PREFIX + "client-cert", ""),
              settings.getProperty(PREFIX + "client-key", ""));
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    if (!pem.isEmpty()) {
      var own = PemSslStoreDetails.forCertificate(pem.certificate()).withPrivateKey(pem.key());
      var trusted = PemSslStoreDetails.forCertificate(pem.authority());
      http.sslContext(SslBundle.of(new PemSslStoreBundle(own, trusted)).createSslContext());
    }
  }

  private static String currentToken(String token, String tokenFile) {
    try {
      return FILES.consulToken(token, tokenFile);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** A request's own timeout ends with the headers, and a link can fall silent after those. */
  HttpResponse<byte[]> exchange(HttpRequest request, Duration timeout)
      throws IOException, InterruptedException {
    var answer = http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    try {
      return answer.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException _) {
      throw new HttpTimeoutException("request timed out");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } finally {
      answer.cancel(true);
    }
  }

  /** The ACL token, or "". A file is read each time, so that the token can be rotated. */
  String token() {
    return currentToken(token, tokenFile);
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
