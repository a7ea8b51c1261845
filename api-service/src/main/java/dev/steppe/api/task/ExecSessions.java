package dev.steppe.api.task;

import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.job.Task;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.socket.server.support.WebSocketHttpRequestHandler;

/** Runs a command in a task over a WebSocket, for a caller who may, and audits it. */
@Component
public class ExecSessions {
  private final JobVersions versions;
  private final NodeProxy proxy;
  private final AuditTrail audit;

  ExecSessions(JobVersions versions, NodeProxy proxy, AuditTrail audit) {
    this.versions = versions;
    this.proxy = proxy;
    this.audit = audit;
  }

  /** What to run. The audit trail calls it by {@code name}, since arguments may hold a secret. */
  public record Command(String task, List<String> words, boolean terminal, String name) {}

  /** The allocation's tasks in which the caller may run commands. */
  public List<String> tasksOpenTo(Caller caller, StoredAllocation stored) {
    String namespace = stored.allocation().job().namespace();
    return tasks(stored)
        .filter(task -> needs(task).stream().allMatch(need -> caller.can(need, namespace)))
        .sorted(Comparator.comparing(task -> !task.isMain()))
        .map(Task::name)
        .toList();
  }

  /** Checks it, and gives what checks it again while the command runs. */
  public Runnable permission(Caller caller, StoredAllocation stored, String task) {
    String namespace = stored.allocation().job().namespace();
    List<Capability> needs = needs(taskOf(stored, task));
    Runnable permission =
        () -> {
          Caller now = caller.refreshed();
          needs.forEach(need -> now.require(need, namespace));
        };
    permission.run();
    return permission;
  }

  public void open(
      StoredAllocation stored,
      Command command,
      Runnable permission,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException, ServletException {
    if (!"websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE))) {
      throw Refusal.invalid("This route needs a WebSocket");
    }
    Allocation allocation = stored.allocation();
    NodeProxy.Route node = proxy.route(allocation.node());
    AuditTrail.Attempt attempt =
        audit.recordNow(
            new AuditEvent(
                AuditEvent.Kind.ALLOCATION,
                "exec",
                allocation.job().namespace(),
                allocation.id().toString(),
                "Ran %s in task %s".formatted(command.name(), command.task())));
    new WebSocketHttpRequestHandler(
            new ExecRelay(proxy, node, allocation.id(), command, permission, attempt))
        .handleRequest(request, response);
  }

  Task taskOf(StoredAllocation stored, String name) {
    return tasks(stored)
        .filter(task -> task.name().equals(name))
        .findFirst()
        .orElseThrow(() -> Refusal.invalid("unknown task name \"%s\"".formatted(name)));
  }

  private Stream<Task> tasks(StoredAllocation stored) {
    return versions
        .find(stored.versionKey())
        .flatMap(version -> version.value().expanded().group(stored.allocation().group()))
        .stream()
        .flatMap(group -> group.tasks().stream());
  }

  private static List<Capability> needs(Task task) {
    return Drivers.reachesNode(task)
        ? List.of(Capability.ALLOC_EXEC, Capability.ALLOC_NODE_EXEC)
        : List.of(Capability.ALLOC_EXEC);
  }
}
