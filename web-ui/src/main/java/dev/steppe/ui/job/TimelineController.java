package dev.steppe.ui.job;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class TimelineController {
  private static final int RELEASES_SHOWN = 100;

  private final Jobs jobs;
  private final JobVersions versions;
  private final Deployments deployments;
  private final Allocations allocations;
  private final Commits commits;
  private final Clock clock;

  TimelineController(
      Jobs jobs,
      JobVersions versions,
      Deployments deployments,
      Allocations allocations,
      Commits commits,
      Clock clock) {
    this.jobs = jobs;
    this.versions = versions;
    this.deployments = deployments;
    this.allocations = allocations;
    this.commits = commits;
    this.clock = clock;
  }

  @GetMapping("/ui/timeline")
  ModelAndView timeline(@RequestParam String job, @RequestParam @Nullable Duration period) {
    JobKey key = Links.parse(job);
    Caller.current().require(Capability.READ_JOB, key.namespace());
    return Pages.still(
        "timeline",
        commits.snapshot(() -> {
          StoredJob stored = jobs.get(key);
          return Timeline.of(
              versions.history(stored, 0, RELEASES_SHOWN),
              deployments.newestOf(key, RELEASES_SHOWN),
              restarts(stored),
              period,
              clock.instant());
        }));
  }

  private List<Instant> restarts(StoredJob job) {
    return allocations.recentOf(List.of(job)).stream()
        .flatMap(stored -> stored.allocation().report().tasks().values().stream())
        .flatMap(task -> task.events().stream())
        .filter(event -> event.type().equals(TaskState.RESTARTING))
        .map(TaskState.Event::at)
        .toList();
  }
}
