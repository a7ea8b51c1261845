package dev.steppe.api.task;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskAction;
import dev.steppe.jobspec.text.Names;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.socket.server.support.WebSocketHttpRequestHandler;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Opens the WebSocket of {@code alloc exec} and {@code job action}. Like any request, it has passed
 * the guards first.
 */
@RestController
@Tag(name = "Tasks and files")
class ExecController {
  private final Allocations allocations;
  private final JobVersions versions;
  private final NodeProxy proxy;
  private final AuditTrail audit;

  ExecController(Allocations allocations, JobVersions versions, NodeProxy proxy, AuditTrail audit) {
    this.allocations = allocations;
    this.versions = versions;
    this.proxy = proxy;
    this.audit = audit;
  }

  @Operation(summary = "Run a command inside a task, over a WebSocket")
  @Allow(with = Capability.ALLOC_EXEC, in = In.ALLOCATION)
  @GetMapping("/v1/client/allocation/{id}/exec")
  void runInTask(
      @PathVariable UUID id,
      @RequestParam String task,
      @RequestParam String command,
      @RequestParam(defaultValue = "false") boolean tty,
      Caller caller,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException, ServletException {
    StoredAllocation stored = allocations.get(id);
    Runnable permission = permission(caller, stored, taskOf(stored, task));
    List<String> words = words(command);
    // Its arguments may hold a secret.
    session(request, stored, new ExecRelay.Command(task, words, tty), words.getFirst(), permission)
        .handleRequest(request, response);
  }

  @Operation(summary = "Run one of a task's actions, over a WebSocket")
  @Allow(with = Capability.ALLOC_EXEC)
  @GetMapping("/v1/job/{id}/action")
  void runAction(
      @PathVariable String id,
      @RequestParam("allocID") UUID allocation,
      @RequestParam String task,
      @RequestParam String action,
      @RequestParam(defaultValue = "false") boolean tty,
      NamespaceScope scope,
      Caller caller,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException, ServletException {
    StoredAllocation stored = allocations.get(allocation);
    if (!stored.allocation().job().equals(scope.job(id))) {
      throw Refusal.notFound("alloc");
    }
    Task owner = taskOf(stored, task);
    Runnable permission = permission(caller, stored, owner);
    TaskAction chosen =
        owner.actions().stream()
            .filter(each -> each.name().equals(action))
            .findFirst()
            .orElseThrow(() ->
                Refusal.invalid(
                    "action %s not found in task %s"
                        .formatted(Names.quoted(action), Names.quoted(task))));
    List<String> words =
        Stream.concat(Stream.of(chosen.command()), chosen.args().stream()).toList();
    session(
            request,
            stored,
            new ExecRelay.Command(task, words, tty),
            "the action " + action,
            permission)
        .handleRequest(request, response);
  }

  /** Checks it, and gives what checks it again while the command runs. */
  private static Runnable permission(Caller caller, StoredAllocation stored, Task task) {
    String namespace = stored.allocation().job().namespace();
    boolean onTheNode = Drivers.reachesNode(task);
    Runnable permission =
        () -> {
          Caller now = caller.refreshed();
          now.require(Capability.ALLOC_EXEC, namespace);
          if (onTheNode) {
            now.require(Capability.ALLOC_NODE_EXEC, namespace);
          }
        };
    permission.run();
    return permission;
  }

  /** The audit trail calls the command by {@code name}. */
  private WebSocketHttpRequestHandler session(
      HttpServletRequest request,
      StoredAllocation stored,
      ExecRelay.Command command,
      String name,
      Runnable permission) {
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
                "Ran %s in task %s".formatted(name, command.task())));
    return new WebSocketHttpRequestHandler(
        new ExecRelay(proxy, node, allocation.id(), command, permission, attempt));
  }

  private Task taskOf(StoredAllocation stored, String name) {
    return versions
        .find(stored.versionKey())
        .flatMap(version -> version.value().expanded().group(stored.allocation().group()))
        .flatMap(group -> group.task(name))
        .orElseThrow(() -> Refusal.invalid("unknown task name \"%s\"".formatted(name)));
  }

  private static List<String> words(String command) {
    var refusal = Refusal.invalid("command must be a JSON array of at least one string");
    try {
      JsonNode words = JsonMapper.shared().readTree(command);
      if (!words.isArray()
          || words.isEmpty()
          || !words.valueStream().allMatch(JsonNode::isString)) {
        throw refusal;
      }
      return words.valueStream().map(JsonNode::asString).toList();
    } catch (JacksonException e) {
      throw refusal;
    }
  }
}
