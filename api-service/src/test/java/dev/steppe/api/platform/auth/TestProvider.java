package dev.steppe.api.platform.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.steppe.testing.TestCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;

/** An OIDC provider that issues whatever a test asks for, as no real one would. */
final class TestProvider implements AutoCloseable {
  static final RSAKey KEY = newKey();

  private record Grant(String challenge, String idToken) {}

  private final HttpServer server;
  private final Map<String, Grant> grants = new ConcurrentHashMap<>();

  volatile Map<String, Object> userInfo = Map.of("sub", "1");
  volatile String lastAuthorization = "";

  TestProvider() throws IOException {
    this(HttpServer.create());
  }

  private TestProvider(HttpServer server) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  static TestProvider withTls(TestCertificate certificate) throws IOException {
    var keys =
        PemSslStore.of(
            PemContent.load(certificate.certificate()).getCertificates(),
            PemContent.load(certificate.key()).getPrivateKey());
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(
        new HttpsConfigurator(SslBundle.of(new PemSslStoreBundle(keys, null)).createSslContext()));
    return new TestProvider(server);
  }

  String issuer() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  /** The code for the request at that address. */
  String grant(String address, String idToken) {
    String code = UUID.randomUUID().toString();
    grants.put(code, new Grant(parameter(address, "code_challenge"), idToken));
    return code;
  }

  static String parameter(String query, String name) {
    return Stream.of(query.split("[?&]"))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.split("=", 2)[1], UTF_8))
        .findFirst()
        .orElse("");
  }

  static String sign(RSAKey key, Map<String, Object> claims) {
    try {
      var token =
          new JWSObject(
              new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(),
              new Payload(claims));
      token.sign(new RSASSASigner(key));
      return token.serialize();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  /** All have the same ID. */
  static RSAKey newKey() {
    try {
      return new RSAKeyGenerator(2048).keyID("one").generate();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    Map<String, Object> answer =
        switch (exchange.getRequestURI().getPath()) {
          case "/keys" -> new JWKSet(KEY).toJSONObject();
          case "/token" -> redeem(exchange);
          case "/user" -> userInfo;
          default ->
              Map.of(
                  "issuer",
                  issuer(),
                  "authorization_endpoint",
                  issuer() + "/authorize",
                  "token_endpoint",
                  issuer() + "/token",
                  "jwks_uri",
                  issuer() + "/keys",
                  "userinfo_endpoint",
                  issuer() + "/user");
        };
    try (exchange) {
      exchange.sendResponseHeaders(answer.containsKey("error") ? 400 : 200, 0);
      exchange.getResponseBody().write(Secured.JSON.writeValueAsBytes(answer));
    }
  }

  private Map<String, Object> redeem(HttpExchange exchange) throws IOException {
    lastAuthorization =
        Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "");
    String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    Grant grant = grants.remove(parameter(form, "code"));
    String proof =
        Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(TokenSecrets.hash(parameter(form, "code_verifier")));
    return grant != null && grant.challenge().equals(proof)
        ? Map.of("id_token", grant.idToken(), "access_token", "access")
        : Map.of("error", "invalid_grant");
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
