package dev.steppe.agent.listener;

import dev.steppe.agent.allocation.NodeAllocations;
import dev.steppe.agent.host.Fingerprint;
import dev.steppe.agent.link.ServerLink;
import dev.steppe.agent.usage.ClientMetrics;
import dev.steppe.agent.usage.HostMeter;
import dev.steppe.sync.monitor.LogFollower;
import dev.steppe.wire.node.NodeMetaView;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** The routes that are about the node itself. */
public record NodeRoutes(
    UUID id,
    NodeAllocations allocations,
    Fingerprint fingerprint,
    CompletableFuture<ServerLink> link) {

  /** Whether the request was for one of them. */
  boolean serve(String route, Exchange exchange) throws IOException, InterruptedException {
    switch (route) {
      case "GET /v1/client/stats" ->
          exchange.answer(HostMeter.measure(allocations.node().capacity(), allocations.folder()));
      case "GET /v1/metrics" -> exchange.answer(ClientMetrics.measure(id, allocations, true));
      case "GET /v1/agent/monitor" -> followLog(exchange);
      case "GET /v1/client/metadata" -> exchange.answer(fingerprint.meta());
      case "PUT /v1/client/metadata" -> applyMeta(exchange);
      default -> {
        return false;
      }
    }
    return true;
  }

  /** It answers once a server has heard, so that the next job is placed by the new meta. */
  private void applyMeta(Exchange exchange) throws IOException, InterruptedException {
    var request =
        Protocol.decode(Protocol.encode(exchange.body()), NodeMetaView.NodeMetaRequest.class);
    fingerprint.applyMeta(Objects.requireNonNull(request.meta()));
    LoggerFactory.getLogger(NodeRoutes.class)
        .info("Applied meta to this node: {}", request.meta().keySet());
    link.join().advertise();
    exchange.answer(fingerprint.meta());
  }

  /** Ends when a write finds that the server has left. */
  private static void followLog(Exchange exchange) throws IOException, InterruptedException {
    boolean plain = exchange.flag("plain", false);
    try (var log =
        new LogFollower(exchange.required("log_level"), exchange.flag("log_json", false), plain)) {
      OutputStream out = exchange.stream(plain ? Exchange.TEXT : Exchange.JSON);
      while (!Thread.currentThread().isInterrupted()) {
        boolean _ = log.await(LogFollower.HEARTBEAT.toNanos());
        log.writeTo(out);
      }
    }
  }
}
