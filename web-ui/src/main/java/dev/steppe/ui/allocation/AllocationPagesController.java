package dev.steppe.ui.allocation;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.problem.ProblemSurvey;
import dev.steppe.api.service.ServiceDirectory;
import dev.steppe.api.task.ExecSessions;
import dev.steppe.api.task.TaskAccess;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Problem;
import dev.steppe.jobspec.job.Task;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.service.InstanceLine;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class AllocationPagesController {
  private final Allocations allocations;
  private final AllocationAccess access;
  private final ExecSessions commands;
  private final AllocationLines lines;
  private final ServiceDirectory services;
  private final TaskAccess tasks;
  private final ProblemSurvey survey;
  private final Clock clock;

  AllocationPagesController(
      Allocations allocations,
      AllocationAccess access,
      ExecSessions commands,
      AllocationLines lines,
      ServiceDirectory services,
      TaskAccess tasks,
      ProblemSurvey survey,
      Clock clock) {
    this.survey = survey;
    this.allocations = allocations;
    this.access = access;
    this.commands = commands;
    this.lines = lines;
    this.services = services;
    this.tasks = tasks;
    this.clock = clock;
  }

  @GetMapping("/ui/allocations/{id}")
  ModelAndView allocation(@PathVariable UUID id) {
    StoredAllocation stored = access.require(id, Capability.READ_JOB);
    Allocation allocation = stored.allocation();
    // One that holds no slot has no present problem, and its job may be gone.
    List<Problem> problems = allocation.holdsSlot() ? survey.ofJob(allocation.job()) : List.of();
    List<InstanceLine> offered =
        services.ofAllocation(id).stream()
            .map(instance -> InstanceLine.of(allocation.job().namespace(), instance))
            .toList();
    return Pages.live(
        "allocation",
        AllocationPage.of(
            allocation,
            mainTasks(allocation),
            lines.lines(List.of(allocation), problems).getFirst(),
            offered,
            !commands.tasksOpenTo(Caller.current(), stored).isEmpty(),
            clock.instant()));
  }

  @GetMapping("/ui/allocations/{id}/logs")
  void logs(
      @PathVariable UUID id,
      @RequestParam String task,
      @RequestParam String type,
      HttpServletResponse response)
      throws InterruptedException {
    Allocation allocation = access.require(id, Capability.READ_LOGS).allocation();
    Caller caller = Caller.current();
    ActiveRequest.keepChecking(
        () -> caller.refreshed().require(Capability.READ_LOGS, allocation.job().namespace()));
    tasks.followLog(allocation, task, type, response);
  }

  @PostMapping("/ui/allocations/{id}/restart")
  ModelAndView restart(@PathVariable UUID id) throws InterruptedException {
    tasks.restart(access.require(id, Capability.ALLOC_LIFECYCLE).allocation());
    return Pages.redirect(Links.allocation(id).href());
  }

  private Set<String> mainTasks(Allocation allocation) {
    return allocations.assigned(allocations.load(List.of(allocation.id()))).stream()
        .flatMap(assigned -> assigned.job().group(allocation.group()).stream())
        .flatMap(group -> group.tasks().stream())
        .filter(Task::isMain)
        .map(Task::name)
        .collect(Collectors.toSet());
  }
}
