package dev.steppe.agent.probe;

import static dev.steppe.core.cluster.Report.Verdict.CRITICAL;
import static dev.steppe.core.cluster.Report.Verdict.PASSING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.steppe.agent.SelfSigned;
import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.CheckTarget;
import dev.steppe.core.service.CheckTarget.Tls;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.Message;
import org.apache.hc.core5.http.URIScheme;
import org.apache.hc.core5.http.nio.AsyncRequestConsumer;
import org.apache.hc.core5.http.nio.AsyncServerRequestHandler;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityConsumer;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityProducer;
import org.apache.hc.core5.http.nio.support.AsyncResponseBuilder;
import org.apache.hc.core5.http.nio.support.BasicRequestConsumer;
import org.apache.hc.core5.http.nio.support.BasicServerExchangeHandler;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.http2.HttpVersionPolicy;
import org.apache.hc.core5.http2.impl.nio.bootstrap.H2ServerBootstrap;
import org.apache.hc.core5.http2.ssl.H2ServerTlsStrategy;
import org.apache.hc.core5.io.CloseMode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkProbeTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private static SSLContext selfSigned;
  private static HttpServer http;
  private static HttpsServer https;
  private static volatile String lastRequest;

  @BeforeAll
  static void startServers() throws Exception {
    selfSigned = SelfSigned.in(TestServices.newFolder());
    http = HttpServer.create(ANY_PORT, 0, "/", NetworkProbeTest::answer);
    https = HttpsServer.create(ANY_PORT, 0, "/", NetworkProbeTest::answer);
    https.setHttpsConfigurator(new HttpsConfigurator(selfSigned));
    http.start();
    https.start();
  }

  @AfterAll
  static void stopServers() {
    http.stop(0);
    https.stop(0);
  }

  @ParameterizedTest
  @CsvSource({
    "/200, PASSING",
    "/204?q={a b}, PASSING",
    "/429, WARNING",
    "/500, CRITICAL",
    "/302?/200, PASSING",
    "/302?/404, CRITICAL",
    "/302, CRITICAL"
  })
  void anHttpCheckIsJudgedByItsFinalStatus(String path, Verdict expected) throws Exception {
    assertThat(probe(get(url("http", http, path), Tls.VERIFIED))).isEqualTo(expected);
  }

  @Test
  void anHttpCheckSendsItsMethodHeadersAndBody() throws Exception {
    var headers = Map.of("Host", List.of("web.test"), "X-Two", List.of("a", "b"));

    assertThat(
            probe(
                new CheckTarget.Http(
                    url("http", http, "/200"), "POST", headers, "ping", Tls.VERIFIED)))
        .isEqualTo(PASSING);

    assertThat(lastRequest).isEqualTo("POST web.test [a, b] ping");
  }

  @Test
  void anUnknownCertificateFailsUnlessVerificationIsSkipped() throws Exception {
    assertThat(probe(get(url("https", https, "/200"), Tls.VERIFIED))).isEqualTo(CRITICAL);

    assertThat(probe(get(url("https", https, "/200"), new Tls(true, "web.test"))))
        .isEqualTo(PASSING);
    assertThat(lastRequest).contains("value=web.test");
  }

  @Test
  void aServiceThatAcceptsButNeverAnswersPassesOnlyATcpCheck() throws Exception {
    int port;
    try (var mute = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      port = mute.getLocalPort();
      assertThat(probe(new CheckTarget.Tcp("127.0.0.1", port))).isEqualTo(PASSING);
      for (CheckTarget check :
          List.of(get("http://127.0.0.1:" + port, Tls.VERIFIED), grpc(port, "", false))) {
        assertThat(NetworkProbe.run(check, Duration.ofMillis(300)))
            .isEqualTo(ProbeOutcome.critical("Timed out after 300 ms"));
      }
    }
    assertThat(probe(new CheckTarget.Tcp("127.0.0.1", port))).isEqualTo(CRITICAL);
    assertThat(probe(grpc(port, "", false))).isEqualTo(CRITICAL);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aGrpcCheckPassesOnlyOnServing(boolean tls) throws Exception {
    var server =
        H2ServerBootstrap.bootstrap()
            .setVersionPolicy(HttpVersionPolicy.FORCE_HTTP_2)
            .setTlsStrategy(new H2ServerTlsStrategy(selfSigned))
            .setRequestRouter((_, _) -> () -> new BasicServerExchangeHandler<>(new Health()))
            .create();
    try {
      server.start();
      var endpoint = server.listen(ANY_PORT, tls ? URIScheme.HTTPS : URIScheme.HTTP).get();
      int port = ((InetSocketAddress) endpoint.getAddress()).getPort();

      assertThat(probe(grpc(port, "", tls))).isEqualTo(PASSING);
      assertThat(probe(grpc(port, "up", tls))).isEqualTo(PASSING);
      assertThat(probe(grpc(port, "down", tls))).isEqualTo(CRITICAL);
    } finally {
      server.close(CloseMode.IMMEDIATE);
    }
  }

  private static Verdict probe(CheckTarget check) throws InterruptedException {
    return NetworkProbe.run(check, TIMEOUT).verdict();
  }

  private static CheckTarget get(String url, Tls tls) {
    return new CheckTarget.Http(url, "GET", Map.of(), "", tls);
  }

  private static CheckTarget grpc(int port, String service, boolean tls) {
    return new CheckTarget.Grpc("127.0.0.1", port, service, tls, new Tls(true, ""));
  }

  private static String url(String scheme, HttpServer server, String path) {
    return scheme + "://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  /** Answers with the status that the path names, and redirects to the query or else to itself. */
  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      var headers = exchange.getRequestHeaders();
      lastRequest =
          exchange instanceof HttpsExchange secure
              ? ((ExtendedSSLSession) secure.getSSLSession()).getRequestedServerNames().toString()
              : String.join(
                  " ",
                  exchange.getRequestMethod(),
                  headers.getFirst("Host"),
                  String.valueOf(headers.get("X-Two")),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      String path = exchange.getRequestURI().getPath();
      String query = exchange.getRequestURI().getQuery();
      exchange.getResponseHeaders().set("Location", query == null ? path : query);
      exchange.sendResponseHeaders(Integer.parseInt(path.substring(1)), -1);
    }
  }

  /** Serving as a whole and for the service "up". */
  private static final class Health
      implements AsyncServerRequestHandler<Message<HttpRequest, byte[]>> {
    @Override
    public AsyncRequestConsumer<Message<HttpRequest, byte[]>> prepare(
        HttpRequest request, EntityDetails entity, HttpContext context) {
      return new BasicRequestConsumer<>(new BasicAsyncEntityConsumer());
    }

    @Override
    public void handle(
        Message<HttpRequest, byte[]> request, ResponseTrigger response, HttpContext context)
        throws HttpException, IOException {
      boolean serving =
          request.getHead().getPath().equals("/grpc.health.v1.Health/Check")
              && List.of("\0\0\0\0\0", "\0\0\0\0\4\n\2up")
                  .contains(new String(request.getBody(), UTF_8));
      byte[] frame = {0, 0, 0, 0, 2, 8, (byte) (serving ? 1 : 2)};
      var entity = new BasicAsyncEntityProducer(frame, ContentType.create("application/grpc"));
      response.submitResponse(AsyncResponseBuilder.create(200).setEntity(entity).build(), context);
    }
  }
}
