package dev.steppe.core.simulation;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The simulator's own account of which versions were promoted. It is kept from the job files and
 * the operator's view of deployments, and never reads what the scheduler remembers.
 */
final class Promotions {

  private record GroupKey(JobKey job, String group) {}

  private final Map<GroupKey, Job> latest = new HashMap<>();
  private final Map<GroupKey, Integer> counts = new HashMap<>();
  private final Map<GroupKey, Set<Long>> versions = new HashMap<>();
  private final Set<JobKey> halted = new HashSet<>();

  void follow(Decision decision) {
    Outcome outcome = decision.outcome();
    JobKey key = outcome.state().key();
    JobState before = decision.before();
    if (before == null) {
      latest.keySet().removeIf(group -> group.job().equals(key));
    } else {
      if (decision.command() instanceof Command.Scale scale) {
        counts.put(new GroupKey(key, scale.group()), scale.count());
      }
      followDeployments(outcome, before.current());
    }
    for (JobVersion version : outcome.versions()) {
      if (before == null || version.number() > before.current().number()) {
        followVersion(outcome, version);
        followDeployments(outcome, version);
      }
    }
  }

  boolean wasPromoted(Allocation allocation) {
    return versions
        .getOrDefault(new GroupKey(allocation.job(), allocation.group()), Set.of())
        .contains(allocation.intent().version());
  }

  /** How many slots the group should have. */
  int count(JobKey job, String group) {
    GroupKey key = new GroupKey(job, group);
    return latest.containsKey(key) ? counts.getOrDefault(key, 0) : 0;
  }

  /** Whether the group, as {@code job} has it, could not run in the promoted one's allocations. */
  boolean differsFromPromoted(JobKey key, Job job, String group) {
    Job promoted = latest.get(new GroupKey(key, group));
    return promoted != null
        && (!runsTheSame(promoted, job, group)
            || !promoted.datacenters().equals(job.datacenters()));
  }

  static boolean runsTheSame(Job one, Job other, String group) {
    TaskGroup a = one.group(group).orElseThrow();
    TaskGroup b = other.group(group).orElseThrow();
    return a.networks().equals(b.networks())
        && a.volumes().equals(b.volumes())
        && workOf(a).equals(workOf(b));
  }

  private static List<Object> workOf(TaskGroup group) {
    return group.tasks().stream()
        .<Object>map(task -> List.of(task.config(), task.env(), task.resources()))
        .toList();
  }

  private void followVersion(Outcome outcome, JobVersion version) {
    JobKey key = outcome.state().key();
    Job job = version.job();
    if (version.origin().kind() == Origin.Kind.SCALE && halted.contains(key)) {
      return;
    }
    halted.remove(key);
    latest
        .keySet()
        .removeIf(
            each -> each.job().equals(key) && (job.stop() || job.group(each.group()).isEmpty()));
    for (TaskGroup group : job.stop() ? List.<TaskGroup>of() : job.groups()) {
      if (!needsPromotion(outcome, version, group)) {
        promote(key, version, group.name());
      }
    }
  }

  private boolean needsPromotion(Outcome outcome, JobVersion version, TaskGroup group) {
    JobKey key = outcome.state().key();
    Update update = group.update();
    Job promoted = latest.get(new GroupKey(key, group.name()));
    if (promoted == null
        || update == null
        || update.canary() == 0
        || update.maxParallel() == 0
        || group.count() == 0
        || count(key, group.name()) == 0
        || version.origin().kind() == Origin.Kind.AUTO_REVERT) {
      return false;
    }
    // Whether other edits move an instance depends on its node, so the deployment has the last
    // word.
    return !runsTheSame(promoted, version.job(), group.name())
        || outcome.deployments().stream()
            .filter(deployment -> deployment.version() == version.number())
            .map(deployment -> deployment.groups().get(group.name()))
            .anyMatch(part -> part != null && part.desiredCanaries() > 0);
  }

  private void followDeployments(Outcome outcome, JobVersion version) {
    JobKey key = outcome.state().key();
    for (Deployment deployment : outcome.deployments()) {
      if (deployment.version() == version.number()) {
        deployment.groups().entrySet().stream()
            .filter(group -> group.getValue().promoted())
            .forEach(group -> promote(key, version, group.getKey()));
        if (deployment.status() == Deployment.Status.FAILED) {
          halted.add(key);
        }
      }
    }
  }

  private void promote(JobKey job, JobVersion version, String group) {
    GroupKey key = new GroupKey(job, group);
    latest.put(key, version.job());
    counts.put(key, version.job().group(group).orElseThrow().count());
    versions.computeIfAbsent(key, _ -> new HashSet<>()).add(version.number());
  }
}
