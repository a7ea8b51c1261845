package dev.steppe.agent.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.jobspec.job.ArtifactSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/** Fetches one file over HTTP. */
final class HttpDownload {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final int OK = 200;
  private static final int ERROR_BYTES = 1024;

  private HttpDownload() {}

  static void fetch(DownloadSource remote, Path file, ArtifactSettings limits)
      throws IOException, InterruptedException {
    HttpClient http = client(remote);
    // The client's own timeout would cover only the wait for the headers.
    var overdue =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, limits.timeout().toMillis(), TimeUnit.MILLISECONDS);
    CompletableFuture<Void> _ = overdue.thenRun(http::shutdownNow);
    try {
      HttpResponse<InputStream> answer = follow(http, remote);
      try (InputStream body = answer.body()) {
        if (answer.statusCode() != OK) {
          throw new StatusException(
              answer.statusCode(), new String(body.readNBytes(ERROR_BYTES), UTF_8));
        }
        new ArtifactQuota(limits)
            .takeBytes(answer.headers().firstValueAsLong("Content-Length").orElse(0));
        new ArtifactQuota(limits).copy(body, file);
      }
    } catch (IOException e) {
      throw overdue.isDone() ? new IOException("it took longer than the node's limit", e) : e;
    } finally {
      overdue.complete(false);
    }
  }

  static void verify(Path file, ArtifactSource.Checksum wanted) throws IOException {
    String algorithm = wanted.algorithm().toUpperCase(Locale.ROOT).replace("SHA", "SHA-");
    try (var content =
        new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance(algorithm))) {
      content.transferTo(OutputStream.nullOutputStream());
      String found = HexFormat.of().formatHex(content.getMessageDigest().digest());
      if (!found.equals(wanted.digest())) {
        throw new IOException(
            "its %s checksum is %s, not %s".formatted(wanted.algorithm(), found, wanted.digest()));
      }
    } catch (NoSuchAlgorithmException e) {
      throw new InvalidArtifactException("this Java lacks " + algorithm);
    }
  }

  /** By hand, so that the headers, which may hold a token, go to the first server alone. */
  private static HttpResponse<InputStream> follow(HttpClient http, DownloadSource remote)
      throws IOException, InterruptedException {
    URI uri = remote.uri();
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      HttpRequest.Builder request = HttpRequest.newBuilder(uri);
      if (uri.resolve("/").equals(remote.uri().resolve("/"))) {
        remote.headers().forEach(request::header);
      }
      HttpResponse<InputStream> answer =
          http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      Optional<String> location = answer.headers().firstValue("Location");
      if (!REDIRECTS.contains(answer.statusCode()) || location.isEmpty()) {
        return answer;
      }
      answer.body().close();
      URI next = uri.resolve(location.get());
      if (!"https".equalsIgnoreCase(next.getScheme())
          && !uri.getScheme().equalsIgnoreCase(next.getScheme())) {
        throw new InvalidArtifactException(
            "it redirects from %s to %s".formatted(uri.getScheme(), next.getScheme()));
      }
      uri = next;
    }
    throw new IOException("it redirects more than %d times".formatted(MAX_REDIRECTS));
  }

  private static HttpClient client(DownloadSource remote) throws IOException {
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    if (!remote.insecure()) {
      return builder.build();
    }
    try {
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, new TrustManager[] {new TrustingAll()}, null);
      return builder.sslContext(tls).build();
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** The extended kind, because Java adds a check of the host's name to any other. */
  private static final class TrustingAll extends X509ExtendedTrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
