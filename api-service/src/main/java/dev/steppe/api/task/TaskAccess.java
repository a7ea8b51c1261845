package dev.steppe.api.task;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** Reaches an allocation's tasks through its node. The caller checks access. */
@Component
public class TaskAccess {
  private static final int LOG_TAIL_BYTES = 100_000;

  private final NodeProxy proxy;
  private final AuditTrail audit;

  TaskAccess(NodeProxy proxy, AuditTrail audit) {
    this.proxy = proxy;
    this.audit = audit;
  }

  /** Answers with the end of a log as plain text, and with more as it is written. */
  public void followLog(
      Allocation allocation, String task, String type, HttpServletResponse response)
      throws InterruptedException {
    String target =
        "/v1/client/fs/logs/%s?task=%s&type=%s&origin=end&offset=%d&follow=true&plain=true"
            .formatted(
                allocation.id(),
                URLEncoder.encode(task, StandardCharsets.UTF_8),
                URLEncoder.encode(type, StandardCharsets.UTF_8),
                LOG_TAIL_BYTES);
    proxy.forward(allocation.node(), target, HttpRequest.newBuilder(), response);
  }

  /** Restarts the tasks that are running. */
  public void restart(Allocation allocation) throws InterruptedException {
    order(allocation, "restart", Map.of("TaskName", "", "AllTasks", false));
  }

  void order(Allocation allocation, String operation, Map<String, Object> body)
      throws InterruptedException {
    // First, so that a refusal for want of room leaves no entry in the trail.
    ActiveRequest.stayOpen();
    AuditTrail.Attempt attempt =
        audit.recordNow(
            new AuditEvent(
                AuditEvent.Kind.ALLOCATION,
                operation,
                allocation.job().namespace(),
                allocation.id().toString(),
                new TreeMap<>(body).toString()));
    try {
      proxy.order(
          allocation.node(),
          "/v1/client/allocation/%s/%s".formatted(allocation.id(), operation),
          HttpRequest.newBuilder()
              .PUT(HttpRequest.BodyPublishers.ofByteArray(Protocol.encode(body))));
    } catch (Refusal refusal) {
      attempt.failed(String.valueOf(refusal.getMessage()));
      throw refusal;
    }
  }
}
