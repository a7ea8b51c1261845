package dev.steppe.ui.deployment;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.problem.ProblemSurvey;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Problem;
import dev.steppe.core.schedule.Command;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.ProblemLine;
import dev.steppe.ui.page.RelativeTime;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
class DeploymentPagesController {
  private static final int PROBLEMS_SHOWN = 10;

  private final Commits commits;
  private final Deployments deployments;
  private final Jobs jobs;
  private final Allocations allocations;
  private final ProblemSurvey survey;
  private final JobCommands commands;
  private final Clock clock;

  DeploymentPagesController(
      Commits commits,
      Deployments deployments,
      Jobs jobs,
      Allocations allocations,
      ProblemSurvey survey,
      JobCommands commands,
      Clock clock) {
    this.commits = commits;
    this.deployments = deployments;
    this.jobs = jobs;
    this.allocations = allocations;
    this.survey = survey;
    this.commands = commands;
    this.clock = clock;
  }

  @GetMapping("/ui/deployments/{id}")
  ModelAndView deployment(@PathVariable UUID id) {
    return Pages.live("deployment", commits.snapshot(() -> page(readable(id))));
  }

  @PostMapping("/ui/deployments/{id}/{action}")
  ModelAndView steer(@PathVariable UUID id, @PathVariable String action) {
    Command command =
        switch (action) {
          case "promote" -> new Command.Promote(id, Set.of());
          case "pause" -> new Command.Pause(id);
          case "resume" -> new Command.Resume(id);
          case "fail" -> new Command.Fail(id);
          default -> throw Refusal.notFound("action");
        };
    Caller.current().requireSomewhere(Capability.SUBMIT_JOB);
    commands.execute(
        Caller.current(), deployments.jobOf(id), new JobCommand.Plain(command), Preconditions.NONE);
    return Pages.redirect(Links.deployment(id));
  }

  private Deployment readable(UUID id) {
    Caller.current().requireSomewhere(Capability.READ_JOB);
    Deployment deployment = deployments.get(id).value();
    Caller.current().require(Capability.READ_JOB, deployment.job().namespace());
    return deployment;
  }

  private DeploymentPage page(Deployment deployment) {
    StoredJob job = jobs.get(deployment.job());
    List<Allocation> ofJob =
        allocations
            .ofJob(job)
            .map(StoredAllocation::allocation)
            .filter(each -> each.holdsSlot() || deployment.id().equals(each.intent().deployment()))
            .toList();
    List<Problem> problems =
        deployment.active()
            ? survey.ofJob(job.key()).stream().filter(problem -> problem.kind().isFault()).toList()
            : deployment.causes();
    Instant now = clock.instant();
    UUID latest = job.deployment();
    return new DeploymentPage(
        DeploymentLine.of(deployment),
        Links.job(job.key()),
        RelativeTime.of(deployment.createdAt(), now),
        deployment.groups().keySet().stream()
            .map(name -> DeploymentPage.GroupTiles.of(deployment, name, ofJob, now))
            .toList(),
        ProblemLine.of(problems).stream().limit(PROBLEMS_SHOWN).toList(),
        latest == null || latest.equals(deployment.id()) ? "" : Links.deployment(latest),
        deployment.active(),
        deployment.awaitsPromotion(),
        Caller.current().can(Capability.SUBMIT_JOB, job.key().namespace()));
  }
}
