package dev.steppe.api.platform.auth;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.api.variable.KeyFile;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.json.WireJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One server with access control on, shared by this package's tests, and a client of it. */
record Secured(String secret) {
  static final JsonMapper JSON = WireJson.client();
  static final String JOIN_TOKEN = UUID.randomUUID().toString();
  static final TestServer SERVER =
      TestServices.closeAtExit(
          TestServer.start(
              TestServices.newDatabase(),
              Map.of(
                  "steppe.acl.enabled",
                  true,
                  "steppe.acl.join-token-pools",
                  "default,payments",
                  "steppe.acl.join-token-file",
                  joinTokenFile(),
                  KeyFile.PROPERTY,
                  KeyFile.createIfAbsent(TestServices.newFolder().resolve("key")).toString())));

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Stands in for the nodes' listeners, and finds nothing. */
  static final String LISTENER = emptyListener();

  static final Secured NOBODY = new Secured("");
  static final Secured ROOT =
      new Secured(NOBODY.put("/v1/acl/bootstrap", Map.of()).json().path("SecretID").asString());

  record Reply(int status, String text, HttpHeaders headers) {
    JsonNode json() {
      assertThat(status).as(text).isEqualTo(200);
      return JSON.readTree(text);
    }

    List<String> each(String field) {
      return json().valueStream().map(item -> item.path(field).asString()).toList();
    }

    void isRefused(int expected, String... parts) {
      assertThat(status).as(text).isEqualTo(expected);
      assertThat(text).contains(parts);
    }
  }

  static String unique(String name) {
    return name + "-" + UUID.randomUUID().toString().substring(0, 8);
  }

  static String newNamespace() {
    String name = unique("team");
    ROOT.put("/v1/namespace", Map.of("Name", name)).json();
    return name;
  }

  /** A token with one policy, both of this name. In the rules, ' stands for ". */
  static Secured holding(String name, String rules) {
    ROOT.put("/v1/acl/policy/" + name, Map.of("Rules", rules.replace('\'', '"'))).json();
    return issued(Map.of("Name", name, "Type", "client", "Policies", List.of(name)));
  }

  static Secured with(String level, String namespace) {
    return holding(unique(level), "namespace '%s' { policy = '%s' }".formatted(namespace, level));
  }

  static Secured issued(Map<String, Object> token) {
    return new Secured(ROOT.put("/v1/acl/token", token).json().path("SecretID").asString());
  }

  /** A node in a datacenter that is named after a namespace. */
  static TestNode node(String namespace) {
    return TestNode.join(
        SERVER, namespace, 1000, LISTENER, UUID.randomUUID().toString(), JOIN_TOKEN);
  }

  /** Job "web", for the datacenter that is named after its namespace. */
  static String file(String namespace, String groupLines, String password) {
    return """
    job "web" {
      namespace = "%s"
      datacenters = ["%s"]
      group "app" {
        %s
        task "main" {
          driver = "raw_exec"
          config { command = "/bin/true" }
          env { DB_PASSWORD = "%s" }
          resources { memory = 100 }
        }
      }
    }
    """
        .formatted(namespace, namespace, groupLines, password);
  }

  static Map<String, Object> request(String file) {
    return Map.of("Job", ROOT.put("/v1/jobs/parse", Map.of("JobHCL", file)).json(), "Diff", true);
  }

  Reply run(String namespace) {
    return put("/v1/jobs", request(file(namespace, "", "one")));
  }

  Reply get(String path) {
    return send(to("GET", path, ""));
  }

  Reply put(String path, Object body) {
    return send(to("PUT", path, JSON.writeValueAsString(body)));
  }

  Reply delete(String path) {
    return send(to("DELETE", path, ""));
  }

  String accessor() {
    return get("/v1/acl/token/self").json().path("AccessorID").asString();
  }

  HttpRequest.Builder to(String method, String path, String body) {
    return HttpRequest.newBuilder(URI.create(SERVER.address() + path))
        .timeout(Duration.ofMinutes(2))
        .header("X-Nomad-Token", secret)
        .method(method, HttpRequest.BodyPublishers.ofString(body));
  }

  static Reply send(HttpRequest.Builder request) {
    var response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    return new Reply(response.statusCode(), response.body(), response.headers());
  }

  /** Returns with the headers, since the body may never end. */
  static HttpResponse<Stream<String>> open(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofLines()).join();
  }

  /** As an editor on Windows would save it. */
  private static String joinTokenFile() {
    try {
      return Files.writeString(
              TestServices.newFolder().resolve("join-token"), "\uFEFF" + JOIN_TOKEN + "\r\n")
          .toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String emptyListener() {
    try {
      HttpServer listener =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      listener.start();
      TestServices.closeAtExit(() -> listener.stop(0));
      return "http://127.0.0.1:" + listener.getAddress().getPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
