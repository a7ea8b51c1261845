package dev.steppe.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.steppe.dev.testing.TestServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;

/** Stands before a real Consul agent, passes every request on, and remembers it. */
public final class ConsulRecorder implements AutoCloseable {
  private final URI consul;
  private final HttpServer server;
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();

  private ConsulRecorder(URI consul) throws IOException {
    this.consul = consul;
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/", this::passOn);
    server.start();
  }

  public static ConsulRecorder before(URI consul) {
    try {
      return TestServices.closeAtExit(new ConsulRecorder(consul));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** The requests since {@link #forget()}, each as its method and path. */
  public List<String> requests() {
    return List.copyOf(requests);
  }

  public List<String> writes() {
    return requests().stream().filter(request -> !request.startsWith("GET ")).toList();
  }

  public void forget() {
    requests.clear();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void passOn(HttpExchange exchange) throws IOException {
    try (exchange) {
      String method = exchange.getRequestMethod();
      requests.add(method + " " + exchange.getRequestURI().getPath());
      byte[] body = exchange.getRequestBody().readAllBytes();
      HttpResponse<String> answer =
          Http.send(
              HttpRequest.newBuilder(URI.create(consul + exchange.getRequestURI().toString()))
                  .method(method, BodyPublishers.ofByteArray(body)));
      answer
          .headers()
          .map()
          .forEach((name, values) -> {
            if (name.matches("(?i)x-consul-.*|content-type")) {
              exchange.getResponseHeaders().put(name, values);
            }
          });
      byte[] content = answer.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.statusCode(), content.length == 0 ? -1 : content.length);
      exchange.getResponseBody().write(content);
    }
  }
}
