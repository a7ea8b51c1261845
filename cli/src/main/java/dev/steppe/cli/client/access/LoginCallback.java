package dev.steppe.cli.client.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.steppe.client.ClientException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Listens on loopback for the browser to come back from the provider. */
final class LoginCallback implements AutoCloseable {
  private static final String PATH = "/oidc/callback";
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final String address;
  private final HttpServer server;
  private final CompletableFuture<String> state = new CompletableFuture<>();
  private final CompletableFuture<Map<String, String>> answer = new CompletableFuture<>();

  LoginCallback(String address) {
    this.address = address;
    try {
      URI parsed = URI.create(uri());
      var socket = new InetSocketAddress(parsed.getHost(), parsed.getPort());
      if (socket.isUnresolved() || !socket.getAddress().isLoopbackAddress()) {
        throw new IllegalArgumentException();
      }
      server = HttpServer.create(socket, 0, PATH, this::receive);
    } catch (IllegalArgumentException e) {
      throw new ClientException(
          "Invalid -oidc-callback-addr: give a loopback address and port, such as localhost:4649.",
          e);
    } catch (IOException e) {
      throw new ClientException(
          "Cannot listen on %s. Is another login waiting?".formatted(address), e);
    }
    // A browser opens connections that it never uses, and one would hold up a single thread.
    server.setExecutor(Thread::startVirtualThread);
    server.start();
  }

  String uri() {
    return "http://" + address + PATH;
  }

  /** The parameters with which the provider answers the request at that address. */
  Map<String, String> awaitReturnFrom(String providerAddress) {
    state.complete(parameters(URI.create(providerAddress)).getOrDefault("state", ""));
    try {
      return answer.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw new ClientException("Nobody signed in within ten minutes.", e);
    }
  }

  /** Any page can send the browser here, so only the right state ends the wait. */
  private void receive(HttpExchange exchange) throws IOException {
    Map<String, String> given = parameters(exchange.getRequestURI());
    boolean ours = state.join().equals(given.get("state"));
    try (exchange) {
      byte[] text =
          (ours
                  ? "You can close this page and go back to the terminal.\n"
                  : "This is not the sign-in that the terminal waits for.\n")
              .getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=UTF-8");
      exchange.sendResponseHeaders(ours ? 200 : 400, text.length);
      exchange.getResponseBody().write(text);
    } finally {
      if (ours) {
        answer.complete(given);
      }
    }
  }

  private static Map<String, String> parameters(URI uri) {
    return Stream.of(Objects.requireNonNullElse(uri.getRawQuery(), "").split("&"))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair.length == 2)
        .collect(
            Collectors.toMap(
                pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8), (first, _) -> first));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
