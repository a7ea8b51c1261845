package dev.steppe.api.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.wire.protocol.Protocol;
import jakarta.websocket.Session;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.SubProtocolCapable;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.adapter.NativeWebSocketSession;
import org.springframework.web.socket.handler.TextWebSocketHandler;

/** Carries the frames of one command between a user's WebSocket and the node that runs it. */
final class ExecRelay extends TextWebSocketHandler implements SubProtocolCapable {
  private static final Logger log = LoggerFactory.getLogger(ExecRelay.class);
  private static final int MAX_FRAME_CHARS = 100_000;
  private static final int MAX_REASON_BYTES = 120;

  /** A user may leave the output unread for a while, as in a pager. */
  private static final Duration SEND_TIMEOUT = Duration.ofHours(1);

  private final NodeProxy proxy;
  private final NodeProxy.Route node;
  private final String target;
  private final ExecSessions.Command command;
  private final Runnable permission;
  private final AuditTrail.Attempt attempt;

  /** {@code permission} throws once the user may no longer run the command. */
  ExecRelay(
      NodeProxy proxy,
      NodeProxy.Route node,
      UUID allocation,
      ExecSessions.Command command,
      Runnable permission,
      AuditTrail.Attempt attempt) {
    this.attempt = attempt;
    this.permission = permission;
    this.proxy = proxy;
    this.node = node;
    this.target = "/v1/client/allocation/" + allocation + "/%s?session=" + UUID.randomUUID();
    this.command = command;
  }

  /** A browser that offers protocols, as the dashboard does to send its key, needs one chosen. */
  @Override
  public List<String> getSubProtocols() {
    return List.of("steppe-exec");
  }

  /** No input is read until this returns, so none arrives before the command has started. */
  @Override
  public void afterConnectionEstablished(WebSocketSession user)
      throws IOException, InterruptedException {
    user.setTextMessageSizeLimit(MAX_FRAME_CHARS);
    requireNonNull(((NativeWebSocketSession) user).getNativeSession(Session.class))
        .getUserProperties()
        .put("org.apache.tomcat.websocket.BLOCKING_SEND_TIMEOUT", SEND_TIMEOUT.toMillis());
    String query =
        "&tty=%s&task=%s".formatted(command.terminal(), URLEncoder.encode(command.task(), UTF_8));
    var request =
        put(Protocol.encode(Map.of("Command", command.words()))).timeout(NodeProxy.ANSWER_TIMEOUT);
    ask(user, target.formatted("exec") + query, request, attempt)
        .ifPresent(output -> Thread.startVirtualThread(() -> relay(output, user)));
  }

  /** It waits for as long as the command leaves its input unread, which holds the user back. */
  @Override
  protected void handleTextMessage(WebSocketSession user, TextMessage frame)
      throws IOException, InterruptedException {
    Optional<InputStream> answer =
        ask(user, target.formatted("input"), put(frame.asBytes()), _ -> {});
    if (answer.isPresent()) {
      answer.get().close();
    }
  }

  /** The node's answer. If that is a refusal, the user gets it as the reason for closing. */
  private Optional<InputStream> ask(
      WebSocketSession user, String target, HttpRequest.Builder request, AuditTrail.Attempt audited)
      throws IOException, InterruptedException {
    byte[] why;
    try {
      permission.run();
      HttpResponse<InputStream> answer = proxy.send(node, target, request);
      if (answer.statusCode() / 100 == 2) {
        return Optional.of(answer.body());
      }
      try (InputStream reason = answer.body()) {
        why = reason.readNBytes(MAX_REASON_BYTES);
      }
    } catch (Refusal e) {
      why = String.valueOf(e.getMessage()).getBytes(UTF_8);
    }
    // Without the reason, which may quote the command's arguments.
    audited.failed("it could not be started");
    user.close(failure(why));
    return Optional.empty();
  }

  /**
   * The node sends a frame each second, so a user who has left is noticed, and the command ended.
   */
  private void relay(InputStream output, WebSocketSession user) {
    CloseStatus status =
        CloseStatus.SERVER_ERROR.withReason("The allocation ended, or its node was lost");
    try (var frames = new BufferedReader(new InputStreamReader(output, UTF_8))) {
      for (String frame = frames.readLine(); frame != null; frame = frames.readLine()) {
        permission.run();
        user.sendMessage(new TextMessage(frame));
        status = frame.startsWith("{\"exited\"") ? CloseStatus.NORMAL : status;
      }
    } catch (Refusal e) {
      status = failure(e.getMessage().getBytes(UTF_8));
    } catch (IOException | RuntimeException e) {
      log.debug("One side left a command", e);
    }
    try {
      user.close(status);
    } catch (IOException e) {
      log.debug("The user of a command has left", e);
    }
  }

  private static CloseStatus failure(byte[] reason) {
    return CloseStatus.SERVER_ERROR.withReason(
        new String(reason, 0, Math.min(reason.length, MAX_REASON_BYTES), UTF_8));
  }

  private static HttpRequest.Builder put(byte[] body) {
    return HttpRequest.newBuilder().PUT(HttpRequest.BodyPublishers.ofByteArray(body));
  }
}
