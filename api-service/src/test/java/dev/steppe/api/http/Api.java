package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.testing.TestServer;
import dev.steppe.wire.json.WireJson;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The shared test server as a client sees it. Requests carry no Content-Type, like Nomad's. */
final class Api {
  static final JsonMapper JSON = WireJson.client();

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  record Reply(int status, String text, java.net.http.HttpHeaders headers) {
    JsonNode json() {
      assertThat(status).as(text).isEqualTo(200);
      return JSON.readTree(text);
    }

    <T> T as(Class<T> type) {
      return JSON.treeToValue(json(), type);
    }

    long index() {
      return headers.firstValueAsLong("X-Nomad-Index").orElseThrow();
    }

    void isRefused(int expected, String... parts) {
      assertThat(status).as(text).isEqualTo(expected);
      assertThat(headers.firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
      assertThat(text).contains(parts);
    }
  }

  private Api() {}

  static Reply get(String path) {
    return send(request(path));
  }

  static Reply delete(String path) {
    return send(request(path).DELETE());
  }

  /** Sends text as it is, and anything else as JSON. */
  static Reply put(String path, Object body) {
    String text = body instanceof String raw ? raw : JSON.writeValueAsString(body);
    return send(request(path).PUT(HttpRequest.BodyPublishers.ofString(text)));
  }

  static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(TestServer.shared().address() + path))
        .timeout(Duration.ofMinutes(2));
  }

  static Reply send(HttpRequest.Builder request) {
    HttpResponse<String> response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    return new Reply(response.statusCode(), response.body(), response.headers());
  }

  static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  static ObjectNode parse(String hcl) {
    return put("/v1/jobs/parse", Map.of("JobHCL", hcl, "Canonicalize", true)).json().asObject();
  }

  static List<String> each(JsonNode list, String field) {
    return list.valueStream().map(item -> item.path(field).asString()).toList();
  }
}
