package dev.steppe.ui.plan;

import dev.steppe.api.job.Jobs;
import dev.steppe.api.scheduling.JobOperations;
import dev.steppe.api.scheduling.Plans;
import dev.steppe.api.scheduling.ReviewedOperations;
import dev.steppe.api.security.Caller;
import dev.steppe.api.store.Refusal;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.schedule.Command;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Shows the plan of a scale, stop, revert or redeploy, and carries it out once it is confirmed. */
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
      PlanPicture picture,
      String digest,
      String stale) {}

  private record Request(JobKey job, String title, Command command) {}

  private final Jobs jobs;
  private final Plans plans;
  private final JobOperations operations;
  private final ReviewedOperations reviewed;

  ReviewController(Jobs jobs, Plans plans, JobOperations operations, ReviewedOperations reviewed) {
    this.jobs = jobs;
    this.plans = plans;
    this.operations = operations;
    this.reviewed = reviewed;
  }

  @GetMapping("/ui/review")
  ModelAndView review(
      @RequestParam String job,
      @RequestParam String action,
      @RequestParam @Nullable String group,
      @RequestParam @Nullable Integer count,
      @RequestParam @Nullable Long version) {
    return page(new Operation(job, action, group, count, version), "");
  }

  @PostMapping("/ui/review")
  ModelAndView confirm(
      @RequestParam String job,
      @RequestParam String action,
      @RequestParam @Nullable String group,
      @RequestParam @Nullable Integer count,
      @RequestParam @Nullable Long version,
      @RequestParam String digest) {
    var operation = new Operation(job, action, group, count, version);
    Request request = allowed(operation);
    try {
      return Aftermath.of(reviewed.apply(request.job(), request.command(), digest));
    } catch (Refusal refusal) {
      if (refusal.kind() != Refusal.Kind.CONFLICT) {
        throw refusal;
      }
      return page(operation, refusal.getMessage());
    }
  }

  private ModelAndView page(Operation operation, String stale) {
    Request request = allowed(operation);
    Plans.Reviewed plan = plans.plan(request.job(), request.command(), null);
    return Pages.still(
        "review",
        new ReviewPage(
            Links.job(request.job()),
            operation,
            request.title(),
            PlanPicture.of(plan.plan()),
            plan.digest(),
            stale));
  }

  private Request allowed(Operation operation) {
    JobKey key = Links.parse(operation.job());
    Caller caller = Caller.current();
    caller.require(Capability.READ_JOB, key.namespace());
    if (!operation.action().equals("scale") || !caller.can(Capability.SCALE_JOB, key.namespace())) {
      caller.require(Capability.SUBMIT_JOB, key.namespace());
    }
    return switch (operation.action()) {
      case "stop" -> new Request(key, "Stop", new Command.Stop(false));
      case "redeploy" -> new Request(key, "Redeploy", new Command.Redeploy());
      case "scale" -> {
        var scale =
            new Command.Scale(given(operation.group(), "group"), given(operation.count(), "count"));
        yield new Request(key, "Scale %s to %d".formatted(scale.group(), scale.count()), scale);
      }
      case "revert" -> {
        JobVersion to = operations.version(jobs.get(key), given(operation.version(), "version"));
        caller.requireToRun(to.job());
        yield new Request(key, "Revert to version " + to.number(), new Command.Revert(to));
      }
      default -> throw Refusal.notFound("action");
    };
  }

  private static <T> T given(@Nullable T value, String name) {
    if (value == null) {
      throw new Refusal(Refusal.Kind.INVALID, "The %s is missing.".formatted(name));
    }
    return value;
  }
}
