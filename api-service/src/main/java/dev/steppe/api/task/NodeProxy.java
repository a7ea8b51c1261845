package dev.steppe.api.task;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;

/** Passes a request on to a node's listener, and its answer back as it arrives. */
@Component
public class NodeProxy {
  private static final Logger log = LoggerFactory.getLogger(NodeProxy.class);

  static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);
  private static final int LARGEST_MESSAGE = 4 << 20;
  private static final int BUFFER_BYTES = 16 * 1024;
  private static final Set<String> INERT_TYPES =
      Set.of(MediaType.APPLICATION_JSON_VALUE, "text/plain; charset=utf-8");

  /** How to reach a node, for as long as its agent runs. */
  record Route(UUID node, NodeSessions.Listener listener) {}

  /** What has been logged, since a page or a script may ask again every second. */
  private final Cache<String, Boolean> lately =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(5)).build();

  private final NodeSessions sessions;
  private final NodeConnections connections;
  private final Nodes nodes;

  NodeProxy(NodeSessions sessions, NodeConnections connections, Nodes nodes) {
    this.nodes = nodes;
    this.connections = connections;
    this.sessions = sessions;
  }

  public void forward(
      UUID node, String target, HttpRequest.Builder request, HttpServletResponse response)
      throws InterruptedException {
    HttpResponse<InputStream> answer = send(route(node), target, request.timeout(ANSWER_TIMEOUT));
    response.setStatus(answer.statusCode());
    // Neither a task's files nor what a node makes up are to be taken for pages of this site.
    response.setContentType(
        answer
            .headers()
            .firstValue(HttpHeaders.CONTENT_TYPE)
            .filter(INERT_TYPES::contains)
            .orElse(MediaType.APPLICATION_OCTET_STREAM_VALUE));
    response.setHeader("X-Content-Type-Options", "nosniff");
    relay(answer.body(), response);
  }

  /**
   * Passes on a stream of bytes, unless the node says that it has none. Any other refusal may pass.
   */
  boolean forwardIfFound(UUID node, String target, HttpServletResponse response)
      throws InterruptedException {
    HttpResponse<InputStream> answer =
        send(route(node), target, HttpRequest.newBuilder().timeout(ANSWER_TIMEOUT));
    try (InputStream body = answer.body()) {
      if (answer.statusCode() == HttpServletResponse.SC_OK) {
        response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
        relay(body, response);
        return true;
      }
      if (answer.statusCode() == HttpServletResponse.SC_NOT_FOUND) {
        return false;
      }
      throw new Refusal(
          Refusal.Kind.UNAVAILABLE,
          new String(body.readNBytes(BUFFER_BYTES), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw brokeOff(node);
    }
  }

  Route route(UUID node) {
    return new Route(node, sessions.listener(node).orElseThrow(() -> Refusal.notFound("node")));
  }

  HttpResponse<InputStream> send(Route route, String target, HttpRequest.Builder request)
      throws InterruptedException {
    ActiveRequest.stayOpen();
    NodeSessions.Listener listener = route.listener();
    request
        .uri(URI.create(listener.url() + target))
        .header(HttpHeaders.AUTHORIZATION, "Bearer " + listener.token());
    try {
      return connections
          .to(listener)
          .send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    } catch (IOException e) {
      throw unreachable(route, e);
    }
  }

  private Refusal unreachable(Route route, IOException failure) {
    String url = route.listener().url();
    String what =
        switch (failure) {
          case SSLException _ ->
              "failed the TLS handshake at %s: %s. Its certificate must name that address, and come from the servers' ca-file."
                  .formatted(url, NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
          case HttpTimeoutException _ ->
              "did not answer in time at %s. Does a firewall keep the servers from that port?"
                  .formatted(url);
          case ConnectException _ -> "does not answer at %s. Is it running?".formatted(url);
          default -> "broke off the connection at %s (%s).".formatted(url, failure.getMessage());
        };
    String message = "The agent of node %s %s".formatted(route.node(), what);
    if (lately.asMap().putIfAbsent(message, true) == null) {
      log.warn("{}", message);
    }
    return new Refusal(Refusal.Kind.UNAVAILABLE, message);
  }

  /** Asks a node something that the server can do without. Empty unless it answers in that time. */
  <T> Optional<T> ask(UUID node, String target, Object question, Class<T> type, Duration patience) {
    var answer =
        new FutureTask<>(() -> {
          HttpResponse<InputStream> response =
              send(
                  route(node),
                  target,
                  HttpRequest.newBuilder()
                      .PUT(HttpRequest.BodyPublishers.ofByteArray(Protocol.encode(question))));
          try (InputStream body = response.body()) {
            return response.statusCode() == HttpServletResponse.SC_OK
                ? Optional.of(Protocol.decode(body.readNBytes(4 * BUFFER_BYTES), type))
                : Optional.<T>empty();
          }
        });
    Thread.startVirtualThread(answer);
    try {
      return answer.get(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException _) {
      return Optional.empty();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    } finally {
      answer.cancel(true);
    }
  }

  /** Sends a message in {@link Protocol}'s JSON, and reads the answer. */
  public <T> T call(UUID node, String target, Object message, Class<T> type, Duration timeout)
      throws InterruptedException {
    HttpResponse<InputStream> answer =
        send(
            route(node),
            target,
            HttpRequest.newBuilder()
                .PUT(HttpRequest.BodyPublishers.ofByteArray(Protocol.encode(message)))
                .timeout(timeout));
    if (answer.statusCode() != HttpServletResponse.SC_OK) {
      throw new Refusal(
          Refusal.Kind.UNAVAILABLE,
          "The agent of node %s answered with status %d: %s"
              .formatted(node, answer.statusCode(), refusal(node, answer).getMessage()));
    }
    return decode(node, answer, type);
  }

  /** Reads something of the node, or throws its refusal. */
  <T> T get(UUID node, String target, Class<T> type) throws InterruptedException {
    return decode(node, granted(node, target), type);
  }

  byte[] getBytes(UUID node, String target, int most) throws InterruptedException {
    try (InputStream body = granted(node, target).body()) {
      return body.readNBytes(most);
    } catch (IOException e) {
      throw brokeOff(node);
    }
  }

  private HttpResponse<InputStream> granted(UUID node, String target) throws InterruptedException {
    HttpResponse<InputStream> answer =
        send(route(node), target, HttpRequest.newBuilder().timeout(ANSWER_TIMEOUT));
    if (answer.statusCode() != HttpServletResponse.SC_OK) {
      throw refusal(node, answer);
    }
    return answer;
  }

  /** Refuses unless the node's agent is new enough. {@code lack} ends "The agent of node n1". */
  public void require(UUID node, NodeFeatures.Ability ability, String lack) {
    NodeProfile profile = nodes.get(node).node().profile();
    if (!NodeFeatures.has(profile, ability)) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "The agent of node %s %s. Upgrade it.".formatted(profile.name(), lack));
    }
  }

  private static <T> T decode(UUID node, HttpResponse<InputStream> answer, Class<T> type) {
    try (InputStream body = answer.body()) {
      return Protocol.decode(body.readNBytes(LARGEST_MESSAGE), type);
    } catch (IOException | JacksonException e) {
      throw brokeOff(node);
    }
  }

  private static Refusal refusal(UUID node, HttpResponse<InputStream> answer) {
    Refusal.Kind kind =
        switch (answer.statusCode()) {
          case HttpServletResponse.SC_BAD_REQUEST -> Refusal.Kind.INVALID;
          case HttpServletResponse.SC_NOT_FOUND -> Refusal.Kind.NOT_FOUND;
          default -> Refusal.Kind.UNAVAILABLE;
        };
    try (InputStream body = answer.body()) {
      return new Refusal(kind, new String(body.readNBytes(BUFFER_BYTES), StandardCharsets.UTF_8));
    } catch (IOException e) {
      return brokeOff(node);
    }
  }

  private static Refusal brokeOff(UUID node) {
    return new Refusal(
        Refusal.Kind.UNAVAILABLE, "The agent of node %s broke off its answer.".formatted(node));
  }

  /** Sends a request that has no answer to pass on, and throws if the node refuses it. */
  void order(UUID node, String target, HttpRequest.Builder request) throws InterruptedException {
    HttpResponse<InputStream> answer = send(route(node), target, request.timeout(ANSWER_TIMEOUT));
    if (answer.statusCode() != HttpServletResponse.SC_OK) {
      throw refusal(node, answer);
    }
    try {
      answer.body().close();
    } catch (IOException e) {
      throw brokeOff(node);
    }
  }

  private static void relay(InputStream source, HttpServletResponse response)
      throws InterruptedException {
    try (source) {
      OutputStream target = response.getOutputStream();
      target.flush();
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int length = read(source, buffer); length >= 0; length = read(source, buffer)) {
        target.write(buffer, 0, length);
        target.flush();
      }
    } catch (IOException eitherSideLeft) {
      // The usual end of a followed stream. The status has been sent, so there is nothing to add.
    }
  }

  /** Another thread reads, so that this one notices a client who leaves while a log is silent. */
  private static int read(InputStream source, byte[] buffer)
      throws IOException, InterruptedException {
    var read = new FutureTask<>(() -> source.read(buffer));
    Thread reader = Thread.startVirtualThread(read);
    ActiveRequest.await(
        ChronoUnit.FOREVER.getDuration(), nanos -> reader.join(Duration.ofNanos(nanos)));
    try {
      return read.get();
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    }
  }
}
