package dev.steppe.agent.connect;

import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.socket.Listeners;
import dev.steppe.agent.socket.SocketRequest;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.core.service.SidecarProxy;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hc.core5.http.Header;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Carries a task's requests to the node's Consul, which it cannot reach from its own network. The
 * agent's token goes with those that {@code lendsToken}, so the task never holds it.
 *
 * @param proxy the registration of the proxy that is asking, if one is
 */
record ConsulApiProxy(
    LocalConsulAgent consul, Predicate<SocketRequest> lendsToken, @Nullable ServiceInstance proxy)
    implements Listeners.Handler {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
  private static final String UNCHANGING = "steppe";

  /** The calls that a member of the mesh makes on behalf of that service, and no others. */
  static Predicate<SocketRequest> connectCallsOf(String service) {
    return request ->
        switch (request.method) {
          case "GET" ->
              request.path().equals("/v1/agent/connect/ca/roots")
                  || request.path().equals("/v1/agent/connect/ca/leaf/" + service)
                  || request.path().matches("/v1/health/connect/\\w[\\w.-]*");
          case "POST" -> request.path().equals("/v1/agent/connect/authorize");
          default -> false;
        };
  }

  @Override
  public void serve(SocketChannel connection) throws IOException, InterruptedException {
    SocketRequest request = SocketRequest.read(Channels.newInputStream(connection));
    OutputStream out = Channels.newOutputStream(connection);
    if (proxy != null && request.path().equals("/v1/agent/service/" + proxy.id())) {
      describe(proxy, request, out);
    } else if (!request.target.startsWith("/v1/") || (proxy != null && !lendsToken.test(request))) {
      SocketRequest.answer(out, 403, "This socket does not carry that call");
    } else {
      forward(request, out);
    }
  }

  private void forward(SocketRequest request, OutputStream out)
      throws IOException, InterruptedException {
    Optional<String> ownToken =
        request.headers.stream()
            .filter(header -> header.getName().matches("(?i)X-Consul-Token|Authorization"))
            .map(Header::getValue)
            .map(value -> value.replaceFirst("^Bearer ", ""))
            .findFirst();
    HttpResponse<byte[]> answer;
    try {
      answer =
          consul.relay(
              request.method,
              request.target,
              request.body,
              lendsToken.test(request) && (proxy != null || ownToken.isEmpty())
                  ? Optional.empty()
                  : Optional.of(ownToken.orElse("")));
    } catch (IOException e) {
      SocketRequest.answer(out, 502, "The node's Consul does not answer");
      return;
    }
    SocketRequest.answer(
        out, answer.statusCode(), SocketRequest.endToEnd(answer.headers()), answer.body());
  }

  /**
   * A proxy starts before its service does, and so before either is registered. It is told here
   * what Consul will hold.
   */
  private static void describe(ServiceInstance proxy, SocketRequest request, OutputStream out)
      throws IOException, InterruptedException {
    if (request.target.contains("hash=" + UNCHANGING)) {
      Thread.sleep(LONGEST_WAIT);
    }
    SidecarProxy settings = Objects.requireNonNull(proxy.proxy());
    Map<String, Object> registration =
        Map.of(
            "Kind", "connect-proxy",
            "ID", proxy.id(),
            "Service", proxy.name(),
            // An older built-in proxy binds to these, whatever its config says.
            "Address", settings.config().getOrDefault("bind_address", proxy.address()),
            "Port", settings.config().getOrDefault("bind_port", proxy.port()),
            "ContentHash", UNCHANGING,
            "Proxy",
                Map.of(
                    "DestinationServiceName", settings.serviceName(),
                    "DestinationServiceID", settings.serviceId(),
                    "LocalServiceAddress", settings.localAddress(),
                    "LocalServicePort", settings.localPort(),
                    "Config", settings.config(),
                    "Upstreams",
                        settings.upstreams().stream().map(ConsulApiProxy::upstream).toList()));
    SocketRequest.answer(
        out,
        200,
        List.of("Content-Type: application/json", "X-Consul-ContentHash: " + UNCHANGING),
        JsonMapper.shared().writeValueAsBytes(registration));
  }

  private static Map<String, Object> upstream(SidecarProxy.Upstream upstream) {
    return Map.of(
        "DestinationType", "service",
        "DestinationName", upstream.name(),
        "Datacenter", upstream.datacenter(),
        "LocalBindAddress", upstream.bindAddress(),
        "LocalBindPort", upstream.bindPort(),
        "Config", upstream.config());
  }
}
