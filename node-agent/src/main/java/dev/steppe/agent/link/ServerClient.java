package dev.steppe.agent.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.agent.host.Exchanges;
import dev.steppe.agent.storage.NodeIdentity;
import dev.steppe.wire.protocol.NodeRegistration;
import dev.steppe.wire.protocol.NodeSession;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.ReportBatch;
import dev.steppe.wire.protocol.RetryAfter;
import dev.steppe.wire.protocol.TemplateLookup;
import dev.steppe.wire.protocol.Work;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Calls one of the servers, and moves on to the next when that one fails or keeps refusing. */
public final class ServerClient implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(2);

  /** Short, as no heartbeat is sent meanwhile. A repeat finds a registration that took longer. */
  private static final Duration REGISTER_TIMEOUT = Duration.ofSeconds(3);

  private static final int REFUSALS_BEFORE_LEAVING = 5;
  private static final int MAX_QUOTED_BYTES = 300;

  /** A server answered, and said no. */
  static final class RefusedException extends IOException {
    private final int status;
    private final Duration retryAfter;

    RefusedException(int status, String message, Duration retryAfter) {
      super(message);
      this.status = status;
      this.retryAfter = retryAfter;
    }

    /** How long the server asked to be left alone; zero if it did not. */
    Duration retryAfter() {
      return retryAfter;
    }

    boolean nodeUnknown() {
      return status == 404;
    }

    boolean fenced() {
      return status == 409;
    }
  }

  /** The connections to one server. Leaving it ends them all, and the calls that wait on them. */
  private record Line(URI server, HttpClient http, AtomicInteger refusalsInARow) {}

  private final ServerList servers;
  private final NodeIdentity identity;
  private final SSLContext trust;
  private @Nullable Line line;
  private boolean closed;
  private volatile long lastGeneration;

  public ServerClient(ServerList servers, NodeIdentity identity) throws IOException {
    this.trust = servers.trust();
    this.servers = servers;
    this.identity = identity;
  }

  /**
   * Asks for the next generation by number, so that a request which a frozen server takes up much
   * later cannot fence this agent. A server says which is the last, if the agent does not know.
   */
  NodeSession register(NodeRegistration registration) throws IOException, InterruptedException {
    Line used = line();
    HttpResponse<byte[]> response = offer(used, registration);
    OptionalLong last = response.headers().firstValueAsLong(Protocol.GENERATION_HEADER);
    if (last.isPresent()) {
      lastGeneration = last.getAsLong();
      response = offer(used, registration);
    }
    if (!succeeded(response)) {
      leave(used);
      throw refusal(used, response);
    }
    NodeSession session = Protocol.decode(response.body(), NodeSession.class);
    lastGeneration = session.generation();
    return session;
  }

  private HttpResponse<byte[]> offer(Line used, NodeRegistration registration)
      throws IOException, InterruptedException {
    return send(used, Protocol.REGISTER, lastGeneration + 1, registration, REGISTER_TIMEOUT);
  }

  /** Gives up after one interval, so that a frozen server cannot cost the node its life. */
  void heartbeat(NodeSession session) throws IOException, InterruptedException {
    Duration interval = session.heartbeatInterval();
    Duration timeout = interval.compareTo(SHORTEST_TIMEOUT) > 0 ? interval : SHORTEST_TIMEOUT;
    Line used = line();
    HttpResponse<byte[]> response =
        send(used, Protocol.HEARTBEAT, session.generation(), Map.of(), timeout);
    if (!succeeded(response)) {
      leave(used);
      throw refusal(used, response);
    }
    // Only now, because leaving ends every call, and must not cost a heartbeat.
    if (used.refusalsInARow().get() >= REFUSALS_BEFORE_LEAVING) {
      leave(used);
    }
  }

  Work awaitWork(NodeSession session, Work.Request request)
      throws IOException, InterruptedException {
    Duration timeout = Protocol.LONG_POLL.plus(TIMEOUT);
    return Protocol.decode(post(Protocol.WORK, session.generation(), request, timeout), Work.class);
  }

  TemplateLookup.Answer lookUp(NodeSession session, TemplateLookup lookup)
      throws IOException, InterruptedException {
    Duration timeout = lookup.index() == 0 ? TIMEOUT : Protocol.LONG_POLL.plus(TIMEOUT);
    byte[] answer = post(Protocol.LOOKUP, session.generation(), lookup, timeout);
    return Protocol.decode(answer, TemplateLookup.Answer.class);
  }

  void report(NodeSession session, ReportBatch batch) throws IOException, InterruptedException {
    post(Protocol.REPORTS, session.generation(), batch, TIMEOUT);
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (line != null) {
      leave(line);
    }
  }

  private synchronized Line line() throws IOException, InterruptedException {
    if (closed) {
      throw new IOException("The agent is stopping");
    }
    if (line == null) {
      line =
          new Line(
              servers.next(),
              HttpClient.newBuilder()
                  .version(HttpClient.Version.HTTP_1_1)
                  .connectTimeout(CONNECT_TIMEOUT)
                  .sslContext(trust)
                  .build(),
              new AtomicInteger());
    }
    return line;
  }

  /** Several calls may fail on one server, and only the first moves on. Says if this one did. */
  private synchronized boolean leave(Line failed) {
    if (!failed.equals(line)) {
      return false;
    }
    line = null;
    failed.http().shutdownNow();
    return true;
  }

  private byte[] post(String route, long generation, Object message, Duration timeout)
      throws IOException, InterruptedException {
    Line used = line();
    HttpResponse<byte[]> response = send(used, route, generation, message, timeout);
    boolean unable = response.statusCode() == 429 || response.statusCode() >= 500;
    used.refusalsInARow().updateAndGet(before -> unable ? before + 1 : 0);
    if (!succeeded(response)) {
      throw refusal(used, response);
    }
    return response.body();
  }

  private HttpResponse<byte[]> send(
      Line used, String route, long generation, Object message, Duration timeout)
      throws IOException, InterruptedException {
    String path = Protocol.path(identity.id(), route);
    HttpRequest request =
        HttpRequest.newBuilder(used.server().resolve(path))
            .header("Content-Type", "application/json")
            .header(Protocol.SECRET_HEADER, identity.secret())
            .header(Protocol.GENERATION_HEADER, String.valueOf(generation))
            .POST(HttpRequest.BodyPublishers.ofByteArray(Protocol.encode(message)))
            .build();
    try {
      return Exchanges.within(timeout, used.http(), request);
    } catch (IOException e) {
      Object cause = e instanceof HttpTimeoutException ? "timed out" : e;
      Object why = leave(used) ? cause : "given up with another call";
      throw new IOException("%s does not answer (%s)".formatted(used.server(), why), e);
    }
  }

  private static boolean succeeded(HttpResponse<?> response) {
    return response.statusCode() / 100 == 2;
  }

  private static RefusedException refusal(Line used, HttpResponse<byte[]> response) {
    byte[] body = response.body();
    String text = new String(body, 0, Math.min(body.length, MAX_QUOTED_BYTES), UTF_8).strip();
    return new RefusedException(
        response.statusCode(),
        "%s answers %d: %s".formatted(used.server(), response.statusCode(), text),
        RetryAfter.pause(
                response.headers().firstValue(RetryAfter.HEADER).orElse(null), Math.random())
            .orElse(Duration.ZERO));
  }
}
