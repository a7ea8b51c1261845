package dev.steppe.agent.listener;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.steppe.agent.allocation.AllocationControl;
import dev.steppe.agent.allocation.NodeAllocations;
import dev.steppe.agent.storage.NodeIdentity;
import dev.steppe.agent.template.Templates;
import dev.steppe.agent.usage.AllocationMeter;
import dev.steppe.agent.volume.NodeVolumes;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Rehearsal;
import dev.steppe.wire.protocol.VolumeCalls;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers Nomad's {@code /v1/client} routes, for servers that hold its token. */
public final class Listener implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Listener.class);
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private interface Route {
    void serve(AllocationControl allocation, Exchange exchange)
        throws IOException, InterruptedException;
  }

  private final Map<String, Route> routes = new HashMap<>();
  private final NodeRoutes node;
  private final Endpoint.Bound bound;
  private final NodeAllocations allocations;
  private final NodeVolumes volumes;
  private final Templates templates;
  private final String token = NodeIdentity.newSecret();

  private Listener(
      Endpoint.Bound bound,
      NodeRoutes node,
      NodeAllocations allocations,
      NodeVolumes volumes,
      Templates templates) {
    this.volumes = volumes;
    this.bound = bound;
    this.allocations = allocations;
    this.templates = templates;
    this.node = node;
    var commands = new ExecRoutes();
    routes.put("GET /v1/client/fs/logs/ID", LogRoute::serve);
    routes.put("GET /v1/client/fs/ls/ID", FileRoutes::list);
    routes.put("GET /v1/client/fs/stat/ID", FileRoutes::stat);
    routes.put("GET /v1/client/fs/cat/ID", FileRoutes::cat);
    routes.put("GET /v1/client/fs/readat/ID", FileRoutes::readAt);
    routes.put("GET /v1/client/fs/stream/ID", FileRoutes::stream);
    routes.put("PUT /v1/client/allocation/ID/restart", TaskRoutes::restart);
    routes.put("PUT /v1/client/allocation/ID/signal", TaskRoutes::signal);
    routes.put("GET /v1/client/allocation/ID/disk", FileRoutes::disk);
    routes.put(
        "GET /v1/client/allocation/ID/stats",
        (allocation, exchange) ->
            exchange.answer(AllocationMeter.measure(allocation, allocations.node().capacity())));
    routes.put("PUT /v1/client/allocation/ID/exec", commands::run);
    routes.put("PUT /v1/client/allocation/ID/input", (_, exchange) -> commands.input(exchange));
  }

  public static Listener start(
      Endpoint endpoint,
      NodeRoutes node,
      NodeAllocations allocations,
      NodeVolumes volumes,
      Templates templates,
      Executor threads)
      throws IOException {
    Endpoint.Bound bound = endpoint.open();
    var listener = new Listener(bound, node, allocations, volumes, templates);
    HttpServer server = bound.server();
    server.createContext("/", listener::handle);
    server.setExecutor(threads);
    server.start();
    return listener;
  }

  public String url() {
    return bound.url();
  }

  /** What servers must pin, if the node made its own certificate. */
  public @Nullable String certificate() {
    return bound.certificate();
  }

  /** New at each start, and known only to the servers. */
  public String token() {
    return token;
  }

  @Override
  public void close() {
    bound.server().stop(0);
  }

  private void handle(HttpExchange http) throws IOException {
    try (http) {
      var exchange = new Exchange(http);
      try {
        authenticate(http);
        dispatch(http, exchange);
      } catch (HttpStatusException e) {
        exchange.fail(e.status(), String.valueOf(e.getMessage()));
      } catch (AllocationControl.RefusedException e) {
        exchange.fail(400, String.valueOf(e.getMessage()));
      } catch (NoSuchFileException e) {
        exchange.fail(404, "no such file or directory");
      } catch (AccessDeniedException e) {
        exchange.fail(403, "The agent may not read this file");
      } catch (IOException e) {
        exchange.fail(500, "The node cannot do this: " + e.getMessage());
      } catch (InterruptedException closing) {
        Thread.currentThread().interrupt();
      } catch (RuntimeException e) {
        log.error("{} failed", http.getRequestURI().getPath(), e);
        exchange.fail(500, "The agent hit an unexpected error. Its log has details.");
      }
    }
  }

  private void authenticate(HttpExchange http) {
    String given = String.valueOf(http.getRequestHeaders().getFirst("Authorization"));
    if (!MessageDigest.isEqual(given.getBytes(UTF_8), ("Bearer " + token).getBytes(UTF_8))) {
      throw HttpStatusException.forbidden("Permission denied");
    }
  }

  private void dispatch(HttpExchange http, Exchange exchange)
      throws IOException, InterruptedException {
    String path = http.getRequestURI().getPath();
    if (node.serve(http.getRequestMethod() + " " + path, exchange)) {
      return;
    }
    if (path.equals(Rehearsal.ROUTE)) {
      exchange.answer(
          templates.rehearse(Protocol.decode(Protocol.encode(exchange.body()), Rehearsal.class)));
      return;
    }
    if (path.startsWith(VolumeCalls.BASE)) {
      exchange.answer(
          volumes
              .serve(path, http.getRequestBody().readAllBytes())
              .orElseThrow(() -> HttpStatusException.notFound("no such route")));
      return;
    }
    Route route = routes.get(http.getRequestMethod() + " " + ID.matcher(path).replaceFirst("ID"));
    Matcher id = ID.matcher(path);
    if (route == null || !id.find()) {
      throw HttpStatusException.notFound("no such route");
    }
    AllocationControl allocation =
        allocations
            .control(UUID.fromString(id.group()))
            .orElseThrow(
                () -> HttpStatusException.notFound("The node does not hold this allocation"));
    if (path.startsWith("/v1/client/fs/") && allocation.lostItsFolder()) {
      throw HttpStatusException.notFound(
          "The node has removed this finished allocation's logs and files, for their age or to make room");
    }
    route.serve(allocation, exchange);
  }
}
