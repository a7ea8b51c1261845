package dev.steppe.ui.task;

import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.task.ExecSessions;
import dev.steppe.core.acl.Capability;
import dev.steppe.ui.allocation.AllocationAccess;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/**
 * A terminal is the API's {@code exec}, reached with the dashboard's session in place of a token.
 */
@Controller
class TerminalController {
  record TerminalPage(Link allocation, List<String> tasks) {}

  private final AllocationAccess access;
  private final ExecSessions sessions;

  TerminalController(AllocationAccess access, ExecSessions sessions) {
    this.access = access;
    this.sessions = sessions;
  }

  @GetMapping("/ui/allocations/{id}/terminal")
  ModelAndView page(@PathVariable UUID id) {
    StoredAllocation stored = access.require(id, Capability.ALLOC_EXEC);
    return Pages.still(
        "terminal",
        new TerminalPage(
            new Link(stored.allocation().name(), Links.allocation(id).href()),
            sessions.tasksOpenTo(Caller.current(), stored)));
  }

  /** Tomcat closes the WebSocket when the session ends. */
  @GetMapping("/ui/allocations/{id}/exec")
  void connect(
      @PathVariable UUID id,
      @RequestParam String task,
      @RequestParam(defaultValue = "/bin/sh") String command,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException, ServletException {
    StoredAllocation stored = access.require(id, Capability.ALLOC_EXEC);
    Runnable permission = sessions.permission(Caller.current(), stored, task);
    List<String> words = List.of(command.strip().split("\\s+"));

    sessions.open(
        stored,
        new ExecSessions.Command(task, words, true, words.getFirst()),
        permission,
        request,
        response);
  }
}
