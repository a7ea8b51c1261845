package dev.steppe.sync;

import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import org.springframework.core.env.PropertyResolver;

/** The connections and credentials with which a worker reaches Consul agents. */
final class ConsulAccess implements AutoCloseable {
  private static final String PREFIX = "steppe.consul.";
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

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
    String authority = pem(settings, "ca-file");
    String certificate = pem(settings, "client-cert");
    String key = pem(settings, "client-key");
    if ((certificate == null) != (key == null)) {
      throw new IllegalArgumentException("Consul's client certificate and key go together");
    }
    if (authority != null || certificate != null) {
      var stores =
          new PemSslStoreBundle(
              PemSslStoreDetails.forCertificate(certificate).withPrivateKey(key),
              PemSslStoreDetails.forCertificate(authority));
      http.sslContext(SslBundle.of(stores).createSslContext());
    }
  }

  private static @Nullable String pem(PropertyResolver settings, String name) {
    String file = settings.getProperty(PREFIX + name, "");
    if (file.isEmpty()) {
      return null;
    }
    String text = read(file, name);
    if (!text.contains("-----BEGIN")) {
      throw new IllegalArgumentException(
          "Consul's %s, %s, is not in PEM form".formatted(name, file));
    }
    return text;
  }

  private static String read(String file, String name) {
    try {
      return Files.readString(Path.of(file)).replace("\uFEFF", "");
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot read Consul's %s, %s".formatted(name, file), e);
    }
  }

  private static String currentToken(String token, String tokenFile) {
    String current = (tokenFile.isEmpty() ? token : read(tokenFile, "token-file")).strip();
    // The HTTP client would quote a bad header's value in its own error.
    if (!current.matches("\\p{Graph}*")) {
      throw new IllegalArgumentException("Consul's token must be one word of printable ASCII");
    }
    return current;
  }

  HttpClient http() {
    return http;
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
