package dev.steppe.ui.plan;

import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.JobPlan;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.proposal.Proposals;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/**
 * Shows the plan of a scale, stop, start, revert or redeploy, and carries it out or proposes it
 * once it is confirmed.
 */
@Controller
class ReviewController {

  /** The operation, as its link or form gives it. */
  record Operation(
      String job,
      String action,
      @Nullable String group,
      @Nullable Integer count,
      @Nullable Long version) {}

  record ReviewPage(
      Link job,
      Operation operation,
      String title,
      PlanSummary picture,
      String digest,
      boolean needsApproval,
      long seen,
      String stale,
      @Nullable Meanwhile meanwhile) {}

  private record Request(JobKey job, String title, JobCommand command) {}

  private final Jobs jobs;
  private final JobVersions versions;
  private final JobCommands commands;
  private final Proposals proposals;

  ReviewController(Jobs jobs, JobVersions versions, JobCommands commands, Proposals proposals) {
    this.jobs = jobs;
    this.versions = versions;
    this.commands = commands;
    this.proposals = proposals;
  }

  @GetMapping("/ui/review")
  ModelAndView review(
      @RequestParam String job,
      @RequestParam String action,
      @RequestParam @Nullable String group,
      @RequestParam @Nullable Integer count,
      @RequestParam @Nullable Long version) {
    return page(new Operation(job, action, group, count, version), "", null);
  }

  @PostMapping("/ui/review")
  ModelAndView confirm(
      @RequestParam String job,
      @RequestParam String action,
      @RequestParam @Nullable String group,
      @RequestParam @Nullable Integer count,
      @RequestParam @Nullable Long version,
      @RequestParam String digest,
      @RequestParam @Nullable Long seen,
      @RequestParam @Nullable String message) {
    var operation = new Operation(job, action, group, count, version);
    Request request = request(operation);
    try {
      if (message != null) {
        return AfterApply.of(
            proposals.propose(
                Caller.current(),
                request.job(),
                request.command(),
                Preconditions.asPlanned(digest),
                message),
            request.job());
      }
      return AfterApply.of(
          commands.execute(
              Caller.current(), request.job(), request.command(), Preconditions.asPlanned(digest)));
    } catch (Refusal refusal) {
      if (refusal.kind() != Refusal.Kind.CONFLICT) {
        throw refusal;
      }
      return page(operation, refusal.getMessage(), seen);
    }
  }

  private ModelAndView page(Operation operation, String stale, @Nullable Long seen) {
    Request request = request(operation);
    JobPlan plan =
        commands.plan(Caller.current(), request.job(), request.command(), Preconditions.NONE);
    StoredJob job = jobs.get(request.job());
    long version = job.version().value().number();
    return Pages.still(
        "review",
        new ReviewPage(
            Links.job(request.job()),
            operation,
            request.title(),
            PlanSummary.of(plan.plan()),
            plan.digest(),
            plan.needsApproval(),
            version,
            stale,
            seen == null || seen == version ? null : Meanwhile.since(seen, job, versions)));
  }

  private Request request(Operation operation) {
    JobKey key = Links.parse(operation.job());
    Caller.current().require(Capability.READ_JOB, key.namespace());
    return switch (operation.action()) {
      case "stop" -> new Request(key, "Stop", new JobCommand.Stop(false, false));
      case "start" -> {
        var again = new Command.Submit(Copy.with(jobs.get(key).job(), Job::stop, false));
        yield new Request(key, "Start", new JobCommand.Submit(again, null));
      }
      case "redeploy" -> new Request(key, "Redeploy", new JobCommand.Plain(new Command.Redeploy()));
      case "rebalance" ->
          new Request(key, "Rebalance", new JobCommand.Plain(new Command.Rebalance()));
      case "launch" -> new Request(key, "Launch now", new JobCommand.ForceLaunch());
      case "scale" -> {
        var scale =
            new Command.Scale(given(operation.group(), "group"), given(operation.count(), "count"));
        yield new Request(
            key,
            "Scale %s to %d".formatted(scale.group(), scale.count()),
            new JobCommand.Scale(scale));
      }
      case "revert" -> {
        long version = given(operation.version(), "version");
        yield new Request(key, "Revert to version " + version, new JobCommand.Revert(version));
      }
      default -> throw Refusal.notFound("action");
    };
  }

  private static <T> T given(@Nullable T value, String name) {
    if (value == null) {
      throw Refusal.invalid("The %s is missing.".formatted(name));
    }
    return value;
  }
}
