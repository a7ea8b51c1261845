package dev.steppe.agent.driver.docker;

import static dev.steppe.agent.driver.docker.EngineException.CONFLICT;
import static dev.steppe.agent.driver.docker.EngineException.NOT_FOUND;
import static dev.steppe.agent.driver.docker.EngineException.NOT_MODIFIED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.exception.DockerException;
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
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * An engine with Docker's API. docker-java's commands serve where they can. Its transport alone
 * carries streams, which then need no platform thread, and a container's definition, because its
 * model has closed lists of capabilities, log drivers and mount options.
 */
final class Engine implements AutoCloseable {
  private static final int FIRST_ERROR = 400;

  /** Reads an answer's body. */
  interface Reader<T> {
    T read(InputStream body) throws IOException;
  }

  interface Call<T> {
    T make() throws IOException, InterruptedException;
  }

  private final EngineKind kind;
  private final Path socket;
  private final DockerHttpClient transport;
  private final DockerClient client;

  Engine(EngineKind kind, Path socket) {
    this.kind = kind;
    this.socket = socket;
    URI address = URI.create("unix://" + socket.toUri().getRawPath());
    transport = new ZerodepDockerHttpClient.Builder().dockerHost(address).build();
    var config = new DefaultDockerClientConfig.Builder().withDockerHost(address.toString());
    client = DockerClientImpl.getInstance(config.build(), transport);
  }

  EngineKind kind() {
    return kind;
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
    return unless(() -> get(path), NOT_FOUND);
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
    command(docker -> docker.startContainerCmd(name).exec(), NOT_MODIFIED);
  }

  /** Says false if the container has ended. */
  boolean signal(String container, String signal) throws IOException, InterruptedException {
    return command(
        docker -> docker.killContainerCmd(container).withSignal(signal).exec(),
        NOT_FOUND,
        CONFLICT);
  }

  /** Kills it, and removes it with its unnamed volumes. One that has gone is no error. */
  void remove(String container) throws IOException, InterruptedException {
    Consumer<DockerClient> removal =
        docker ->
            docker.removeContainerCmd(container).withForce(true).withRemoveVolumes(true).exec();
    if (unless(() -> command(removal, NOT_FOUND), CONFLICT).isEmpty()) {
      // Another thread is removing it.
      unless(
          () -> post("/containers/" + container + "/wait?condition=removed", Map.of()), NOT_FOUND);
    }
  }

  /** Says false if the engine answers with one of the expected errors. */
  boolean command(Consumer<DockerClient> command, int... expected)
      throws IOException, InterruptedException {
    Call<DockerClient> call =
        () -> {
          command.accept(client);
          return client;
        };
    return unless(() -> translated(call), expected).isPresent();
  }

  @Override
  public void close() throws IOException {
    transport.close();
  }

  /** Empty if the engine answers with one of these statuses. */
  private static <T> Optional<T> unless(Call<T> call, int... statuses)
      throws IOException, InterruptedException {
    try {
      return Optional.of(call.make());
    } catch (EngineException e) {
      if (IntStream.of(statuses).anyMatch(e::is)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private <T> T send(Request request, Reader<T> reader) throws IOException, InterruptedException {
    return translated(() -> {
      try (Response response = transport.execute(request)) {
        if (response.getStatusCode() >= FIRST_ERROR) {
          String body = new String(response.getBody().readAllBytes(), UTF_8);
          throw new EngineException(response.getStatusCode(), messageIn(body));
        }
        return reader.read(response.getBody());
      }
    });
  }

  /** docker-java wraps every failure, an interrupt too, in an unchecked exception. */
  private <T> T translated(Call<T> call) throws IOException, InterruptedException {
    try {
      return call.make();
    } catch (DockerException e) {
      throw new EngineException(e.getHttpStatus(), messageIn(String.valueOf(e.getMessage())));
    } catch (EngineException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw new IOException(
          "%s does not answer at %s: %s".formatted(kind.title(), socket, e.getMessage()), e);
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
}
