package dev.steppe.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.wire.protocol.ClusterClock;
import dev.steppe.wire.protocol.DiskRequest;
import dev.steppe.wire.protocol.HistoryMark;
import dev.steppe.wire.protocol.Inventory;
import dev.steppe.wire.protocol.NodeRegistration;
import dev.steppe.wire.protocol.NodeSession;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Registrations;
import dev.steppe.wire.protocol.ReportBatch;
import dev.steppe.wire.protocol.RetryAfter;
import dev.steppe.wire.protocol.TemplateLookup;
import dev.steppe.wire.protocol.VolumeCalls;
import dev.steppe.wire.protocol.Work;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The node protocol. It stays with one server until that one fails or keeps refusing. */
public final class NodeClient implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(2);

  /** Short, as no heartbeat is sent meanwhile. A repeat finds a registration that took longer. */
  private static final Duration REGISTER_TIMEOUT = Duration.ofSeconds(3);

  private static final int REFUSALS_BEFORE_FAILOVER = 5;
  private static final int MAX_QUOTED_BYTES = 300;

  /** Gives the server to try, and at each failover the next. */
  public interface ServerSource {
    URI next() throws IOException, InterruptedException;
  }

  /** A server answered, and said no. */
  public static final class RefusedException extends IOException {
    private final int status;
    private final Duration retryAfter;
    private final boolean onHold;

    RefusedException(int status, String message, Duration retryAfter, boolean onHold) {
      super(message);
      this.onHold = onHold;
      this.status = status;
      this.retryAfter = retryAfter;
    }

    /** How long the server asked to be left alone; zero if it did not. */
    public Duration retryAfter() {
      return retryAfter;
    }

    /** Whether the servers ask for the node's inventory. */
    public boolean onHold() {
      return onHold;
    }

    public boolean nodeUnknown() {
      return status == 404;
    }

    public boolean fenced() {
      return status == 409;
    }
  }

  /** The connections to one server. Leaving it ends them all, and the calls that wait on them. */
  private record ServerConnection(URI server, HttpClient http, AtomicInteger refusalsInARow) {}

  private final ServerSource servers;
  private final UUID node;
  private final String secret;
  private final SSLContext trust;
  private final SeenHistory history;
  private final ClusterClock clock = new ClusterClock();
  private @Nullable ServerConnection connection;
  private boolean closed;
  private volatile long lastGeneration;

  public NodeClient(
      ServerSource servers, SSLContext trust, UUID node, String secret, SeenHistory history) {
    this.history = history;
    this.servers = servers;
    this.trust = trust;
    this.node = node;
    this.secret = secret;
  }

  /**
   * Asks for the next generation by number, so that a request which a frozen server takes up much
   * later cannot fence this agent. A server says which is the last, if the agent does not know.
   */
  public NodeSession register(NodeRegistration registration)
      throws IOException, InterruptedException {
    ServerConnection used = connection();
    HttpResponse<byte[]> response = offer(used, registration);
    OptionalLong last = response.headers().firstValueAsLong(Protocol.GENERATION_HEADER);
    if (last.isPresent()) {
      lastGeneration = last.getAsLong();
      response = offer(used, registration);
    }
    if (!succeeded(response)) {
      disconnect(used);
      throw refusal(used, response);
    }
    NodeSession session = Protocol.decode(response.body(), NodeSession.class);
    lastGeneration = session.generation();
    return session;
  }

  private HttpResponse<byte[]> offer(ServerConnection used, NodeRegistration registration)
      throws IOException, InterruptedException {
    return send(used, Protocol.REGISTER, lastGeneration + 1, registration, REGISTER_TIMEOUT);
  }

  /** Follows the servers that answer this client. */
  public ClusterClock clock() {
    return clock;
  }

  /** Gives up after one interval, so that a frozen server cannot cost the node its life. */
  public void heartbeat(NodeSession session) throws IOException, InterruptedException {
    Duration interval = session.heartbeatInterval();
    Duration timeout = interval.compareTo(SHORTEST_TIMEOUT) > 0 ? interval : SHORTEST_TIMEOUT;
    ServerConnection used = connection();
    HttpResponse<byte[]> response =
        send(used, Protocol.HEARTBEAT, session.generation(), Map.of(), timeout);
    if (!succeeded(response)) {
      disconnect(used);
      throw refusal(used, response);
    }
    // Only now, because leaving ends every call, and must not cost a heartbeat.
    if (used.refusalsInARow().get() >= REFUSALS_BEFORE_FAILOVER) {
      disconnect(used);
    }
  }

  /** Answers with {@link Work}, or with a record that has only some of its components. */
  public <T> T awaitWork(NodeSession session, Work.Request request, Class<T> type)
      throws IOException, InterruptedException {
    Duration timeout = Protocol.LONG_POLL.plus(TIMEOUT);
    return Protocol.decode(post(Protocol.WORK, session.generation(), request, timeout), type);
  }

  public TemplateLookup.Answer lookUp(NodeSession session, TemplateLookup lookup)
      throws IOException, InterruptedException {
    Duration timeout = lookup.index() == 0 ? TIMEOUT : Protocol.LONG_POLL.plus(TIMEOUT);
    byte[] answer = post(Protocol.LOOKUP, session.generation(), lookup, timeout);
    return Protocol.decode(answer, TemplateLookup.Answer.class);
  }

  public VolumeCalls.Attachment attach(NodeSession session, VolumeCalls.ClaimRef claim)
      throws IOException, InterruptedException {
    byte[] answer =
        post(Protocol.ATTACH, session.generation(), claim, Protocol.LONG_POLL.plus(TIMEOUT));
    return Protocol.decode(answer, VolumeCalls.Attachment.class);
  }

  /** A tar stream, which takes as long as it takes. Empty if there is no disk to be had. */
  public Optional<InputStream> diskBefore(UUID allocation)
      throws IOException, InterruptedException {
    ServerConnection used = connection();
    HttpResponse<InputStream> response =
        used.http()
            .send(
                request(used, Protocol.DISK, lastGeneration, new DiskRequest(allocation))
                    .timeout(Protocol.LONG_POLL)
                    .build(),
                HttpResponse.BodyHandlers.ofInputStream());
    if (response.statusCode() == 200) {
      return Optional.of(response.body());
    }
    try (InputStream body = response.body()) {
      if (!succeeded(response)) {
        throw new IOException(new String(body.readNBytes(MAX_QUOTED_BYTES), UTF_8).strip());
      }
      return Optional.empty();
    }
  }

  public Registrations awaitRegistrations(NodeSession session, Registrations.Request request)
      throws IOException, InterruptedException {
    Duration timeout = Protocol.LONG_POLL.plus(TIMEOUT);
    byte[] answer = post(Protocol.REGISTRATIONS, session.generation(), request, timeout);
    return Protocol.decode(answer, Registrations.class);
  }

  public Registrations.Receipt observe(NodeSession session, Registrations.News news)
      throws IOException, InterruptedException {
    byte[] answer = post(Protocol.OBSERVATIONS, session.generation(), news, TIMEOUT);
    return Protocol.decode(answer, Registrations.Receipt.class);
  }

  public void report(NodeSession session, ReportBatch batch)
      throws IOException, InterruptedException {
    post(Protocol.REPORTS, session.generation(), batch, TIMEOUT);
  }

  public Inventory.Missing offer(NodeSession session, Inventory inventory)
      throws IOException, InterruptedException {
    return Protocol.decode(
        post(Protocol.INVENTORY, session.generation(), inventory, TIMEOUT),
        Inventory.Missing.class);
  }

  public void offer(NodeSession session, Inventory.Version version)
      throws IOException, InterruptedException {
    post(Protocol.INVENTORY_JOB, session.generation(), version, TIMEOUT);
  }

  /** Passes a task's request on, with none of the node's credentials. */
  public HttpResponse<InputStream> relay(
      String method, String target, Map<String, String> headers, byte[] body)
      throws IOException, InterruptedException {
    ServerConnection used = connection();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(used.server().resolve(target))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    headers.forEach(request::header);
    return used.http()
        .send(
            request.setHeader(Protocol.TASK_API_HEADER, "true").build(),
            HttpResponse.BodyHandlers.ofInputStream());
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (connection != null) {
      disconnect(connection);
    }
  }

  private synchronized ServerConnection connection() throws IOException, InterruptedException {
    if (closed) {
      throw new IOException("The agent is stopping");
    }
    if (connection == null) {
      connection =
          new ServerConnection(
              servers.next(),
              HttpClient.newBuilder()
                  .version(HttpClient.Version.HTTP_1_1)
                  .connectTimeout(CONNECT_TIMEOUT)
                  .sslContext(trust)
                  .build(),
              new AtomicInteger());
    }
    return connection;
  }

  /** Several calls may fail on one server, and only the first moves on. Says if this one did. */
  private synchronized boolean disconnect(ServerConnection failed) {
    if (!failed.equals(connection)) {
      return false;
    }
    connection = null;
    failed.http().shutdownNow();
    return true;
  }

  private byte[] post(String route, long generation, Object message, Duration timeout)
      throws IOException, InterruptedException {
    ServerConnection used = connection();
    HttpResponse<byte[]> response = send(used, route, generation, message, timeout);
    boolean unable =
        (response.statusCode() == 429 || response.statusCode() >= 500) && !onHold(response);
    used.refusalsInARow().updateAndGet(before -> unable ? before + 1 : 0);
    if (!succeeded(response)) {
      throw refusal(used, response);
    }
    return response.body();
  }

  private HttpResponse<byte[]> send(
      ServerConnection used, String route, long generation, Object message, Duration timeout)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = request(used, route, generation, message);
    HistoryMark seen = history.newest();
    if (seen != null) {
      request.header(HistoryMark.HEADER, seen.text());
    }
    long askedAt = System.nanoTime();
    // A request's own timeout ends with the headers, and a server can fall silent after those.
    var answer = used.http().sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    try {
      HttpResponse<byte[]> response = answer.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
      response
          .headers()
          .firstValue(Protocol.TIME_HEADER)
          .ifPresent(time -> clock.follow(Instant.parse(time), askedAt));
      return unlessOlder(used, seen, response);
    } catch (TimeoutException | ExecutionException e) {
      boolean late = e instanceof TimeoutException || e.getCause() instanceof HttpTimeoutException;
      Object why =
          disconnect(used) ? (late ? "timed out" : e.getCause()) : "given up with another call";
      throw new IOException("%s does not answer (%s)".formatted(used.server(), why), e);
    } finally {
      answer.cancel(true);
    }
  }

  private HttpRequest.Builder request(
      ServerConnection used, String route, long generation, Object message) {
    return HttpRequest.newBuilder(used.server().resolve(Protocol.path(node, route)))
        .header("Content-Type", "application/json")
        .header(Protocol.SECRET_HEADER, secret)
        .header(Protocol.GENERATION_HEADER, String.valueOf(generation))
        .POST(HttpRequest.BodyPublishers.ofByteArray(Protocol.encode(message)));
  }

  private HttpResponse<byte[]> unlessOlder(
      ServerConnection used, @Nullable HistoryMark sent, HttpResponse<byte[]> response)
      throws IOException {
    Optional<HistoryMark> answered =
        response.headers().firstValue(HistoryMark.HEADER).flatMap(HistoryMark::parse);
    if (succeeded(response) && answered.isPresent() && !history.admits(sent, answered.get())) {
      throw new IOException(
          "%s answers from a database that may lack what this node has seen"
              .formatted(used.server()));
    }
    return response;
  }

  private static boolean onHold(HttpResponse<?> response) {
    return response.headers().firstValue(Protocol.HOLD_HEADER).isPresent();
  }

  private static boolean succeeded(HttpResponse<?> response) {
    return response.statusCode() / 100 == 2;
  }

  private static RefusedException refusal(ServerConnection used, HttpResponse<byte[]> response) {
    byte[] body = response.body();
    String text = new String(body, 0, Math.min(body.length, MAX_QUOTED_BYTES), UTF_8).strip();
    return new RefusedException(
        response.statusCode(),
        "%s answers %d: %s".formatted(used.server(), response.statusCode(), text),
        RetryAfter.pause(
                response.headers().firstValue(RetryAfter.HEADER).orElse(null), Math.random())
            .orElse(Duration.ZERO),
        onHold(response));
  }
}
