package dev.steppe.cli.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.wire.json.WireJson;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The Nomad that is left. It shares no token, trust or connection with Steppe's client. */
final class NomadCluster {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private final String address;
  private final String token;
  private final HttpClient http;

  NomadCluster(String address, String token, HttpClient http) {
    this.address = address;
    this.token = token;
    this.http = http;
  }

  String address() {
    return address;
  }

  /** Fills each {@code %s} with an argument, escaped. */
  static String path(String template, Object... arguments) {
    return template.formatted(
        Stream.of(arguments)
            .map(each -> URLEncoder.encode(each.toString(), UTF_8).replace("+", "%20"))
            .toArray());
  }

  JsonNode get(String path) {
    return json(path, send(request(path, token)));
  }

  Optional<JsonNode> find(String path) {
    HttpResponse<String> answer = send(request(path, token));
    return answer.statusCode() == 404
        ? Optional.empty()
        : Optional.of(json(path, answer)).filter(found -> !found.isNull());
  }

  /** Empty for a kind of object that this Nomad is too old to have. */
  List<JsonNode> list(String path) {
    return find(path).stream().flatMap(JsonNode::valueStream).toList();
  }

  /** The token's own record, or nothing if Nomad has no access control. */
  Optional<JsonNode> token() {
    boolean off = send(request("acl/policies", token)).body().startsWith("ACL support disabled");
    return off ? Optional.empty() : Optional.of(get("acl/token/self"));
  }

  /** Asks without the token. Nomad has no such route, and Steppe answers it or asks for a token. */
  boolean isSteppe() {
    return Set.of(200, 403).contains(send(request("steppe/services", "")).statusCode());
  }

  /** The only way to change anything in Nomad, which only a hand-over uses. */
  void write(String method, String path, Object body) {
    byte[] bytes = WireJson.client().writeValueAsBytes(body);
    json(
        path,
        send(request(path, token).method(method, HttpRequest.BodyPublishers.ofByteArray(bytes))));
  }

  private HttpRequest.Builder request(String path, String secret) {
    var request = HttpRequest.newBuilder(URI.create(address + "/v1/" + path)).timeout(TIMEOUT);
    return secret.isEmpty() ? request : request.header("X-Nomad-Token", secret);
  }

  private HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      String advice =
          e instanceof SSLException
              ? " See -from-ca-cert, -from-client-cert and -from-tls-server-name."
              : "";
      throw new ApiException(
          "No answer from Nomad at %s (%s).%s"
              .formatted(
                  address, Objects.requireNonNullElse(e.getMessage(), "cannot connect"), advice),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClientException("Interrupted while asking Nomad.", e);
    }
  }

  private JsonNode json(String path, HttpResponse<String> answer) {
    int status = answer.statusCode();
    if (status != 200) {
      throw new ClientException(
          "Nomad answered %d to /v1/%s: %s.%s"
              .formatted(
                  status,
                  path,
                  answer.body().strip().lines().findFirst().orElse(""),
                  status == 403 ? " Its token is -from-token or STEPPE_FROM_TOKEN." : ""));
    }
    try {
      return WireJson.client().readTree(answer.body());
    } catch (JacksonException _) {
      // The parser's message quotes the text, which may be a variable's.
      throw new ClientException("%s did not answer as Nomad does. Check -from.".formatted(address));
    }
  }
}
