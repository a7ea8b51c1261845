package dev.steppe.ui.job;

import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Provenance;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.TurnWait;
import dev.steppe.core.periodic.PeriodicSchedule;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.ui.allocation.AllocationLine;
import dev.steppe.ui.allocation.InstanceFilter;
import dev.steppe.ui.deployment.DeploymentLine;
import dev.steppe.ui.page.HistoryLine;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.ProblemLine;
import dev.steppe.ui.page.RelativeTime;
import dev.steppe.ui.plan.PlanSummary;
import dev.steppe.ui.service.ServiceLine;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that the page of one job shows.
 *
 * @param reference the job as {@code ID@NAMESPACE}, for forms
 * @param waits those that are no problem
 */
record JobPage(
    JobLine job,
    String reference,
    String description,
    String datacenters,
    int priority,
    @Nullable Link parent,
    @Nullable RelativeTime nextLaunch,
    Offers offers,
    @Nullable DeploymentLine deployment,
    List<ProblemLine> problems,
    List<TurnWait> waits,
    List<GroupLine> groups,
    List<ServiceLine> services,
    InstanceFilter filter,
    Listing<AllocationLine> allocations,
    Listing<JobLine> children,
    Listing<VersionLine> versions,
    List<HistoryLine> events) {

  /** The actions that suit the job and that the viewer may take. */
  record Offers(
      boolean edit,
      boolean stop,
      boolean redeploy,
      boolean scale,
      boolean dispatch,
      boolean rebalance,
      boolean launch) {
    static Offers of(Job job, Caller caller) {
      boolean submit = caller.can(Capability.SUBMIT_JOB, job.namespace());
      boolean mayDispatch = caller.can(Capability.DISPATCH_JOB, job.namespace());
      boolean hasInstances = !job.stop() && !job.isParent();
      return new Offers(
          submit && job.parentId().isEmpty(),
          submit && !job.stop(),
          submit && hasInstances,
          hasInstances
              && !job.type().runsOnEveryNode()
              && (submit || caller.can(Capability.SCALE_JOB, job.namespace())),
          !job.stop() && job.isParent() && job.parameterized() != null && mayDispatch,
          submit && hasInstances && job.type() == JobType.SERVICE,
          PeriodicSchedule.isPeriodic(job) && (submit || mayDispatch));
    }
  }

  /** {@code shortage} says, node by node, why instances wait for room. */
  record GroupLine(
      String name, int count, JobSummary.Group summary, String tasks, List<String> shortage) {
    static GroupLine of(TaskGroup group, JobSummary summary, Outcome.@Nullable Unplaced unplaced) {
      return new GroupLine(
          group.name(),
          group.count(),
          Objects.requireNonNull(summary.groups().get(group.name())),
          group.tasks().stream()
              .map(task -> "%s (%s)".formatted(task.name(), task.driver()))
              .collect(Collectors.joining(", ")),
          unplaced == null ? List.of() : PlanSummary.obstacles(unplaced.failure()));
    }
  }

  record VersionLine(
      long number, boolean current, boolean stable, Provenance provenance, RelativeTime submitted) {
    static VersionLine of(JobVersions.Outline version, long current, Instant now) {
      return new VersionLine(
          version.number(),
          version.number() == current,
          version.stable(),
          version.provenance(),
          RelativeTime.of(version.submittedAt(), now));
    }
  }
}
