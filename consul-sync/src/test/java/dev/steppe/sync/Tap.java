package dev.steppe.sync;

import static dev.steppe.sync.Rig.eventually;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Passes a worker's requests on to a real Consul, so that writes are counted where they happen. */
final class Tap {
  record Request(String path, String body) {
    JsonNode json() {
      return JsonMapper.shared().readTree(body);
    }
  }

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final HttpServer server;
  private final List<Request> writes = new CopyOnWriteArrayList<>();
  private final AtomicInteger rounds = new AtomicInteger();

  volatile URI consul;

  /** Runs before each request is passed on. If it says false, the connection is cut instead. */
  volatile Predicate<String> gate = path -> true;

  Tap(URI consul) {
    this.consul = consul;
    server = Rig.serve(this::forward);
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  List<Request> writesAbout(String text) {
    return writes.stream().filter(write -> (write.path() + write.body()).contains(text)).toList();
  }

  /** Returns once that many whole rounds have begun and ended. */
  void awaitRounds(int count, Runnable wake) {
    int target = rounds.get() + count + 1;
    eventually()
        .until(() -> {
          wake.run();
          return rounds.get() >= target;
        });
  }

  private void forward(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().toString();
      byte[] body = exchange.getRequestBody().readAllBytes();
      if (!gate.test(path)) {
        return;
      }
      if (path.equals("/v1/agent/services")) {
        rounds.incrementAndGet();
      } else if (!exchange.getRequestMethod().equals("GET")) {
        writes.add(new Request(path, new String(body, StandardCharsets.UTF_8)));
      }
      var request =
          HttpRequest.newBuilder(consul.resolve(path))
              .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
      HttpResponse<byte[]> answer =
          http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      answer
          .headers()
          .firstValue("X-Consul-Index")
          .ifPresent(index -> exchange.getResponseHeaders().add("X-Consul-Index", index));
      exchange.sendResponseHeaders(
          answer.statusCode(), answer.body().length == 0 ? -1 : answer.body().length);
      exchange.getResponseBody().write(answer.body());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
