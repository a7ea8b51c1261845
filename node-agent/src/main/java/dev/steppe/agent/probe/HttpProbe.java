package dev.steppe.agent.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.CheckTarget;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;

/** An HTTP check: 2xx passes, 429 warns, and redirects are followed. */
final class HttpProbe {
  private static final int MAX_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> REDIRECTS_KEEPING_METHOD = Set.of(307, 308);
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(64 * 1024).setMaxHeaderCount(500).build();

  /** What Consul sends as it is, and {@link URI} refuses. */
  private static final Pattern NEEDS_ESCAPE = Pattern.compile("[ \"<>\\\\^`{|}]");

  private record Answer(ClassicHttpResponse head, String body) {}

  private HttpProbe() {}

  static ProbeOutcome run(CheckTarget.Http check)
      throws IOException, HttpException, GeneralSecurityException {
    URI first = parse(check.url());
    URI url = first;
    String method = check.method().isEmpty() ? "GET" : check.method();
    String body = check.body();
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      ClassicHttpRequest request = request(method, url, body);
      // The check's headers may hold a token, so they never go to another host.
      if (first.getHost().equals(url.getHost())) {
        addHeaders(request, check);
      }
      Answer answer = exchange(request, url, check.tls());
      ClassicHttpResponse response = answer.head();
      Header location = response.getFirstHeader(HttpHeaders.LOCATION);
      if (location == null || !REDIRECTS.contains(response.getCode())) {
        String output = "HTTP %s %s: %d".formatted(method, first.getRawPath(), response.getCode());
        Verdict verdict = verdictOf(response.getCode());
        return new ProbeOutcome(
            verdict, verdict == Verdict.PASSING ? output : (output + " " + answer.body()).strip());
      }
      url = url.resolve(parse(location.getValue()));
      if (!REDIRECTS_KEEPING_METHOD.contains(response.getCode()) && !method.equals("HEAD")) {
        method = "GET";
        body = "";
      }
    }
    return ProbeOutcome.critical("Stopped after " + MAX_REDIRECTS + " redirects");
  }

  private static Verdict verdictOf(int status) {
    if (status >= HttpStatus.SC_OK && status < HttpStatus.SC_REDIRECTION) {
      return Verdict.PASSING;
    }
    return status == HttpStatus.SC_TOO_MANY_REQUESTS ? Verdict.WARNING : Verdict.CRITICAL;
  }

  private static URI parse(String url) {
    String escaped =
        NEEDS_ESCAPE
            .matcher(url)
            .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    return URI.create(URI.create(escaped).toASCIIString());
  }

  private static ClassicHttpRequest request(String method, URI url, String body) {
    var request = new BasicClassicHttpRequest(method, url);
    request.setHeader(HttpHeaders.HOST, url.getRawAuthority());
    request.setHeader(HttpHeaders.USER_AGENT, "Steppe Health Check");
    request.setHeader(HttpHeaders.ACCEPT, "text/plain, text/*, */*");
    request.setHeader(HttpHeaders.CONNECTION, "close");
    if (!body.isEmpty() || Set.of("POST", "PUT", "PATCH").contains(method)) {
      byte[] content = body.getBytes(UTF_8);
      request.setEntity(new ByteArrayEntity(content, null));
      request.setHeader(HttpHeaders.CONTENT_LENGTH, content.length);
    }
    return request;
  }

  private static void addHeaders(ClassicHttpRequest request, CheckTarget.Http check) {
    check
        .headers()
        .forEach((name, values) -> {
          request.removeHeaders(name);
          values.forEach(value -> request.addHeader(name, value));
        });
  }

  private static Answer exchange(ClassicHttpRequest request, URI url, CheckTarget.Tls tls)
      throws IOException, HttpException, GeneralSecurityException {
    boolean secure = "https".equals(url.getScheme());
    int defaultPort = secure ? 443 : 80;
    try (var socket = new Socket(url.getHost(), url.getPort() < 0 ? defaultPort : url.getPort());
        var connection = new DefaultBHttpClientConnection(LIMITS)) {
      connection.bind(secure ? ProbeTls.secure(socket, url.getHost(), tls) : socket);
      ClassicHttpResponse response =
          new HttpRequestExecutor().execute(request, connection, HttpCoreContext.create());
      // Always read, so that the service does not log a broken connection at every probe.
      byte[] body =
          response.getEntity() == null
              ? new byte[0]
              : response.getEntity().getContent().readNBytes(LIMITS.getMaxLineLength());
      return new Answer(response, new String(body, UTF_8));
    }
  }
}
