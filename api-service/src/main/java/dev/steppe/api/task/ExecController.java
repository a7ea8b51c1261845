package dev.steppe.api.task;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.acl.Capability;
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
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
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
  private final ExecSessions sessions;

  ExecController(Allocations allocations, ExecSessions sessions) {
    this.allocations = allocations;
    this.sessions = sessions;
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
    Runnable permission = sessions.permission(caller, stored, task);
    List<String> words = words(command);
    sessions.open(
        stored,
        new ExecSessions.Command(task, words, tty, words.getFirst()),
        permission,
        request,
        response);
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
    Runnable permission = sessions.permission(caller, stored, task);
    TaskAction chosen =
        sessions.taskOf(stored, task).actions().stream()
            .filter(each -> each.name().equals(action))
            .findFirst()
            .orElseThrow(() ->
                Refusal.invalid(
                    "action %s not found in task %s"
                        .formatted(Names.quoted(action), Names.quoted(task))));
    List<String> words =
        Stream.concat(Stream.of(chosen.command()), chosen.args().stream()).toList();
    sessions.open(
        stored,
        new ExecSessions.Command(task, words, tty, "the action " + action),
        permission,
        request,
        response);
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
