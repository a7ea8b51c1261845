package dev.steppe.api.server;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.task.NodeProxy;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.jobspec.text.Names;
import dev.steppe.sync.monitor.LogFollower;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Cluster")
class MonitorController {
  private static final List<String> LEVELS = List.of("trace", "debug", "info", "warn", "error");

  private final NodeProxy proxy;
  private final LocalServer self;
  private volatile boolean closing;

  MonitorController(NodeProxy proxy, LocalServer self) {
    this.proxy = proxy;
    this.self = self;
  }

  @Operation(summary = "Follow the log of the server that answers, or of a node's agent")
  @ApiResponse(
      responseCode = "200",
      description =
          "Frames with the lines in base64 as their `Data`, without end. `{}` is a heartbeat.")
  @Allow(Who.AGENT_READERS)
  @GetMapping("/v1/agent/monitor")
  void monitorLog(
      @RequestParam(name = "log_level", defaultValue = "info") String logLevel,
      @RequestParam(name = "log_json", defaultValue = "false") boolean json,
      @RequestParam(name = "log_include_location", defaultValue = "false") boolean location,
      @RequestParam(defaultValue = "false") boolean plain,
      @RequestParam(name = "node_id", required = false) @Nullable UUID node,
      @RequestParam(name = "server_id", defaultValue = "") String server,
      HttpServletResponse response)
      throws IOException, InterruptedException {
    String level = logLevel.toLowerCase(Locale.ROOT);
    if (!LEVELS.contains(level)) {
      throw Refusal.invalid(
          "Unknown log level %s. Use %s."
              .formatted(Names.quoted(logLevel), String.join(", ", LEVELS)));
    }
    if (location) {
      throw Refusal.invalid(
          "log_include_location is not supported. Each line names the class that wrote it.");
    }
    if (node != null && !server.isEmpty()) {
      throw Refusal.invalid("Give node_id or server_id, not both.");
    }
    if (!Set.of("", "leader", self.member().name()).contains(server)) {
      throw Refusal.invalid(
          "A server shows only its own log, and this is %s. Name the other's address with -address."
              .formatted(self.member().name()));
    }
    if (node == null) {
      followOwn(level, json, plain, response);
    } else {
      proxy.require(node, NodeFeatures.Ability.MONITOR, "cannot stream its log");
      proxy.forward(
          node,
          "/v1/agent/monitor?log_level=%s&log_json=%b&plain=%b".formatted(level, json, plain),
          HttpRequest.newBuilder(),
          response);
    }
  }

  /** Ends the streams, so that none holds up a graceful shutdown. */
  @EventListener(ContextClosedEvent.class)
  void endStreams() {
    closing = true;
  }

  private void followOwn(String level, boolean json, boolean plain, HttpServletResponse response)
      throws IOException, InterruptedException {
    ActiveRequest.stayOpen();
    response.setContentType(plain ? "text/plain; charset=utf-8" : MediaType.APPLICATION_JSON_VALUE);
    response.setHeader("X-Content-Type-Options", "nosniff");
    try (var log = new LogFollower(level, json, plain)) {
      while (!closing) {
        log.writeTo(response.getOutputStream());
        boolean _ = ActiveRequest.await(LogFollower.HEARTBEAT, log::await);
      }
    }
  }
}
