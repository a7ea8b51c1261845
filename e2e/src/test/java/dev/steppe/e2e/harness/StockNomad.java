package dev.steppe.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A real Nomad agent with ACLs, as server and client, on loopback. It has process and mount
 * namespaces of its own, so that its tasks and their mounts end with it. That takes root.
 */
public final class StockNomad implements AutoCloseable {
  public static final String NODE = "nomad-1";

  /** What reached Nomad through {@link #front()}. */
  public record Request(String method, String path, String token) {}

  private final URI address = URI.create("http://127.0.0.1:" + TestServices.freePort());
  private final HttpServer front = TestServices.serve(this::passOn);
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Program agent;
  private volatile Consumer<Request> before = _ -> {};
  private volatile Consumer<Request> after = _ -> {};
  private String token = "";

  /** Does not wait until it is ready. */
  public StockNomad(URI consul) {
    assumeTrue(
        "root".equals(System.getProperty("user.name")) || "true".equals(System.getenv("CI")),
        "not root");
    Path folder = TestServices.newFolder();
    String config =
        JobTemplate.fill(
            "/e2e/nomad-agent.hcl",
            Map.of(
                "NODE", NODE,
                "FOLDER", folder,
                "HTTP", address.getPort(),
                "RPC", TestServices.freePort(),
                "SERF", TestServices.freePort(),
                "CONSUL", consul.getAuthority()));
    var command =
        new ArrayList<>(List.of("unshare", "--pid", "--fork", "--kill-child", "--mount-proc"));
    command.addAll(Program.nomadCommand());
    command.addAll(List.of("agent", "-config", InProcessCli.save(folder, "agent.hcl", config)));
    agent = Program.start(command, Map.of());
    TestServices.closeAtExit(this);
  }

  public void awaitReady() {
    agent.awaitOutput("node registration complete");
    token = put("acl/bootstrap", Map.of()).path("SecretID").asString();
  }

  public String token() {
    return token;
  }

  public URI address() {
    return address;
  }

  /** An address that leads to Nomad, and records each request. */
  public String front() {
    return "http://127.0.0.1:" + front.getAddress().getPort();
  }

  public List<Request> requests() {
    return requests;
  }

  /** Are called around each request at the front. If one throws, the connection is cut. */
  public void intercept(Consumer<Request> before, Consumer<Request> after) {
    this.before = before;
    this.after = after;
  }

  /** Runs the stock CLI against it. */
  public Program.Result cli(String... arguments) {
    return Program.nomad(
            Map.of("NOMAD_ADDR", address.toString(), "NOMAD_TOKEN", token), List.of(arguments))
        .result();
  }

  public JsonNode get(String path) {
    return Http.json(Http.get(address.resolve("/v1/" + path), token));
  }

  public JsonNode put(String path, Object body) {
    var answer = send("PUT", "/v1/" + path, token, JsonMapper.shared().writeValueAsBytes(body));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Http.json(answer);
  }

  @Override
  public void close() {
    front.stop(0);
    agent.kill();
  }

  private HttpResponse<String> send(String method, String path, String secret, byte[] body) {
    return Http.send(
        HttpRequest.newBuilder(address.resolve(path))
            .header("X-Nomad-Token", secret)
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  private void passOn(HttpExchange exchange) throws IOException {
    try (exchange) {
      var request =
          new Request(
              exchange.getRequestMethod(),
              exchange.getRequestURI().toString(),
              Objects.toString(exchange.getRequestHeaders().getFirst("X-Nomad-Token"), ""));
      requests.add(request);
      byte[] body = exchange.getRequestBody().readAllBytes();
      before.accept(request);
      var answer = send(request.method(), request.path(), request.token(), body);
      after.accept(request);
      exchange.sendResponseHeaders(answer.statusCode(), 0);
      exchange.getResponseBody().write(answer.body().getBytes(StandardCharsets.UTF_8));
    }
  }
}
