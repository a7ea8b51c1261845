package dev.steppe.agent.driver.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.exception.DockerException;
import com.github.dockerjava.api.exception.NotModifiedException;
import com.github.dockerjava.core.DefaultDockerClientConfig;
import com.github.dockerjava.core.DockerClientImpl;
import com.github.dockerjava.transport.DockerHttpClient;
import com.github.dockerjava.transport.DockerHttpClient.Request;
import com.github.dockerjava.transport.DockerHttpClient.Response;
import com.github.dockerjava.zerodep.ZerodepDockerHttpClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A Docker engine. docker-java's commands serve where they can. Its transport alone carries
 * streams, which then need no platform thread, and a container's definition, because its model has
 * closed lists of capabilities, log drivers and mount options. Nothing loads until it is needed.
 */
final class Engine implements AutoCloseable {
  private static final int FIRST_ERROR = 400;

  /** Reads an answer's body. */
  interface Reader<T> {
    T read(InputStream body) throws IOException;
  }

  private interface Exchange<T> {
    T run() throws IOException;
  }

  private final Path socket;
  private @Nullable DockerHttpClient transport;
  private @Nullable DockerClient client;

  Engine(Path socket) {
    this.socket = socket;
  }

  static String escaped(String parameter) {
    return URLEncoder.encode(parameter, UTF_8);
  }

  /** A connection of the caller's own. */
  SocketChannel connect() throws IOException {
    return SocketChannel.open(UnixDomainSocketAddress.of(socket));
  }

  JsonNode get(String path) throws IOException, InterruptedException {
    return stream(path, JsonMapper.shared()::readTree);
  }

  /** As {@link #get}, for something that may not exist. */
  Optional<JsonNode> find(String path) throws IOException, InterruptedException {
    try {
      return Optional.of(get(path));
    } catch (EngineException e) {
      if (e.is(EngineException.NOT_FOUND)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  Optional<JsonNode> inspect(String container) throws IOException, InterruptedException {
    return find("/containers/" + container + "/json");
  }

  <T> T stream(String path, Reader<T> reader) throws IOException, InterruptedException {
    return send(Request.builder().method(Request.Method.GET).path(path).build(), reader);
  }

  <T> T post(String path, Map<String, String> headers, InputStream body, Reader<T> reader)
      throws IOException, InterruptedException {
    return send(
        Request.builder()
            .method(Request.Method.POST)
            .path(path)
            .headers(headers)
            .body(body)
            .build(),
        reader);
  }

  JsonNode post(String path, Object document) throws IOException, InterruptedException {
    return post(
        path,
        Map.of("Content-Type", "application/json"),
        new ByteArrayInputStream(JsonMapper.shared().writeValueAsBytes(document)),
        JsonMapper.shared()::readTree);
  }

  /** Makes a container and starts it. */
  void run(String name, Map<String, Object> definition) throws IOException, InterruptedException {
    JsonNode _ = post("/containers/create?name=" + name, definition);
    command(docker -> docker.startContainerCmd(name).exec());
  }

  /** One that has ended is no error. */
  void signal(String container, String signal) throws IOException, InterruptedException {
    try {
      command(docker -> docker.killContainerCmd(container).withSignal(signal).exec());
    } catch (EngineException e) {
      if (!e.is(EngineException.NOT_FOUND) && !e.is(EngineException.CONFLICT)) {
        throw e;
      }
    }
  }

  /** Kills it, and removes it with its unnamed volumes. One that has gone is no error. */
  void remove(String container) throws IOException, InterruptedException {
    try {
      command(docker ->
          docker.removeContainerCmd(container).withForce(true).withRemoveVolumes(true).exec());
    } catch (EngineException e) {
      if (e.is(EngineException.CONFLICT)) {
        // Another thread is removing it.
        awaitRemoval(container);
      } else if (!e.is(EngineException.NOT_FOUND)) {
        throw e;
      }
    }
  }

  void command(Consumer<DockerClient> command) throws IOException, InterruptedException {
    boolean _ =
        translated(() -> {
          try {
            command.accept(client());
            return true;
          } catch (NotModifiedException alreadySo) {
            return false;
          }
        });
  }

  @Override
  public synchronized void close() throws IOException {
    if (transport != null) {
      transport.close();
    }
  }

  private void awaitRemoval(String container) throws IOException, InterruptedException {
    try {
      JsonNode _ = post("/containers/" + container + "/wait?condition=removed", Map.of());
    } catch (EngineException e) {
      if (!e.is(EngineException.NOT_FOUND)) {
        throw e;
      }
    }
  }

  private <T> T send(Request request, Reader<T> reader) throws IOException, InterruptedException {
    return translated(() -> {
      try (Response response = transport().execute(request)) {
        if (response.getStatusCode() >= FIRST_ERROR) {
          String body = new String(response.getBody().readAllBytes(), UTF_8);
          throw new EngineException(response.getStatusCode(), messageIn(body));
        }
        return reader.read(response.getBody());
      }
    });
  }

  /** docker-java wraps every failure, an interrupt too, in an unchecked exception. */
  private <T> T translated(Exchange<T> exchange) throws IOException, InterruptedException {
    try {
      return exchange.run();
    } catch (DockerException e) {
      throw new EngineException(e.getHttpStatus(), messageIn(String.valueOf(e.getMessage())));
    } catch (EngineException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw new IOException(
          "Docker does not answer at %s: %s".formatted(socket, e.getMessage()), e);
    }
  }

  private static String messageIn(String body) {
    try {
      String json = body.substring(Math.max(0, body.indexOf('{')));
      return JsonMapper.shared().readTree(json).path("message").asString(body).strip();
    } catch (JacksonException plainText) {
      return body.strip();
    }
  }

  private synchronized DockerHttpClient transport() {
    if (transport == null) {
      transport = new ZerodepDockerHttpClient.Builder().dockerHost(address()).build();
    }
    return transport;
  }

  private synchronized DockerClient client() {
    if (client == null) {
      var config = new DefaultDockerClientConfig.Builder().withDockerHost(address().toString());
      client = DockerClientImpl.getInstance(config.build(), transport());
    }
    return client;
  }

  private URI address() {
    return URI.create("unix://" + socket.toUri().getRawPath());
  }
}
