package dev.steppe.agent.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.agent.storage.NodeIdentity;
import dev.steppe.core.protocol.Lookup;
import dev.steppe.core.protocol.Protocol;
import dev.steppe.core.protocol.Registration;
import dev.steppe.core.protocol.ReportBatch;
import dev.steppe.core.protocol.Session;
import dev.steppe.core.protocol.Work;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;

/** Calls one of the servers, and moves on to the next when that one fails. */
public final class ServerClient implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(2);
  private static final int MAX_QUOTED_BYTES = 300;

  /** A server answered, and said no. */
  static final class RefusedException extends IOException {
    private final int status;

    RefusedException(int status, String message) {
      super(message);
      this.status = status;
    }

    boolean nodeUnknown() {
      return status == 404;
    }

    boolean fenced() {
      return status == 409;
    }
  }

  private final ServerList servers;
  private final NodeIdentity identity;
  private final HttpClient http;

  public ServerClient(ServerList servers, NodeIdentity identity) throws IOException {
    this.http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .sslContext(servers.trust())
            .build();
    this.servers = servers;
    this.identity = identity;
  }

  Session register(Registration registration) throws IOException, InterruptedException {
    return Protocol.decode(post(Protocol.REGISTER, 0, registration, TIMEOUT), Session.class);
  }

  /** Gives up after one interval, so that a frozen server cannot cost the node its life. */
  void heartbeat(Session session) throws IOException, InterruptedException {
    Duration interval = session.heartbeatInterval();
    Duration timeout = interval.compareTo(SHORTEST_TIMEOUT) > 0 ? interval : SHORTEST_TIMEOUT;
    post(Protocol.HEARTBEAT, session.generation(), Map.of(), timeout);
  }

  Work awaitWork(Session session, Work.Request request) throws IOException, InterruptedException {
    Duration timeout = Protocol.LONG_POLL.plus(TIMEOUT);
    return Protocol.decode(post(Protocol.WORK, session.generation(), request, timeout), Work.class);
  }

  Lookup.Answer lookUp(Session session, Lookup lookup) throws IOException, InterruptedException {
    Duration timeout = lookup.index() == 0 ? TIMEOUT : Protocol.LONG_POLL.plus(TIMEOUT);
    byte[] answer = post(Protocol.LOOKUP, session.generation(), lookup, timeout);
    return Protocol.decode(answer, Lookup.Answer.class);
  }

  void report(Session session, ReportBatch batch) throws IOException, InterruptedException {
    post(Protocol.REPORTS, session.generation(), batch, TIMEOUT);
  }

  @Override
  public void close() {
    http.shutdownNow();
  }

  private byte[] post(String route, long generation, Object message, Duration timeout)
      throws IOException, InterruptedException {
    URI server = servers.current();
    String path = Protocol.BASE.replace("{node}", identity.id().toString()) + route;
    HttpRequest request =
        HttpRequest.newBuilder(server.resolve(path))
            .timeout(timeout)
            .header("Content-Type", "application/json")
            .header(Protocol.SECRET_HEADER, identity.secret())
            .header(Protocol.GENERATION_HEADER, String.valueOf(generation))
            .POST(HttpRequest.BodyPublishers.ofByteArray(Protocol.encode(message)))
            .build();
    HttpResponse<byte[]> response;
    try {
      response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      servers.moveOnFrom(server);
      throw new IOException("%s does not answer (%s)".formatted(server, e), e);
    }
    byte[] body = response.body();
    if (response.statusCode() / 100 == 2) {
      return body;
    }
    servers.moveOnFrom(server);
    String text = new String(body, 0, Math.min(body.length, MAX_QUOTED_BYTES), UTF_8).strip();
    throw new RefusedException(
        response.statusCode(), "%s answers %d: %s".formatted(server, response.statusCode(), text));
  }
}
