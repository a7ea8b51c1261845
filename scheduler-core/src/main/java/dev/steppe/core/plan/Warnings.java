package dev.steppe.core.plan;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.plan.Warning.Kind;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Rebalancing;
import dev.steppe.core.schedule.SurgeRules;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.text.Hints;
import dev.steppe.jobspec.text.Plurals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks for what the author of a change to an existing job may not expect. */
final class Warnings {

  private final JobState before;
  private final Command command;
  private final JobVersion after;
  private final List<GroupPlan> groups;
  private final List<Warning> found = new ArrayList<>();

  private Warnings(JobState before, Command command, JobVersion after, List<GroupPlan> groups) {
    this.before = before;
    this.command = command;
    this.after = after;
    this.groups = groups;
  }

  static List<Warning> about(
      JobState before, Command command, JobVersion after, List<GroupPlan> groups) {
    var warnings = new Warnings(before, command, after, groups);
    if (!after.job().stop()) {
      groups.forEach(warnings::checkGroup);
    }
    boolean isMaintenance =
        command instanceof Command.Evaluate
            || command instanceof Command.Restart
            || command instanceof Command.Rebalance;
    if (!after.job().stop() && !isMaintenance) {
      warnings.checkVersionIsLive();
      warnings.checkBatchHasRun();
    }
    return warnings.found;
  }

  static Optional<Warning> aboutUnservedNodes(JobState before, Fleet fleet) {
    List<String> names =
        before.allocations().stream()
            .filter(each -> each.live() && !each.services().registeredBy().isEmpty())
            .flatMap(each -> fleet.node(each.node()).stream())
            .flatMap(node ->
                node
                    .whyConsulIsUnserved()
                    .map(why -> "%s (%s)".formatted(node.profile().name(), why))
                    .stream())
            .distinct()
            .sorted()
            .toList();
    String message =
        "Nothing keeps Consul in step for %s: no service there is registered, edited or removed, and a rollout replaces no instance there."
            .formatted(String.join(", ", names));
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(new Warning(Kind.CONSUL_UNSERVED, message));
  }

  static Stream<Warning> aboutSurge(Map<String, String> obstacles) {
    return obstacles.entrySet().stream()
        .map(group ->
            new Warning(
                Kind.NO_SURGE,
                "Group \"%s\" cannot start an extra instance, so an old one stops first: %s."
                    .formatted(group.getKey(), group.getValue())));
  }

  private void checkGroup(GroupPlan plan) {
    TaskGroup old = before.current().job().group(plan.name()).orElse(null);
    TaskGroup next = after.job().group(plan.name()).orElse(null);
    String newcomers = next == null ? newGroups() : "";
    if (!newcomers.isEmpty() && plan.totals().stop() > 0) {
      warn(
          Kind.GROUP_RENAMED,
          "Group \"%s\" is gone and %s is new. If that is a rename, note that the old group stops"
              .concat(" at once (%s), with no canary and no rolling update.")
              .formatted(plan.name(), newcomers, Plurals.count(plan.totals().stop(), "instance")));
    } else if (losesAllHealth(plan)) {
      warn(Kind.NO_HEALTHY_INSTANCE, outage(plan, next == null || next.count() == 0));
    }
    if (next != null && next.ephemeralDisk().isHandedOn() && plan.totals().canary() > 0) {
      warn(
          Kind.DISK_LOST,
          "The canaries of group \"%s\" start on empty disks, and the data of the instances that they replace is lost. Release without canaries to keep it."
              .formatted(plan.name()));
    }
    if (next != null && command instanceof Command.Rebalance) {
      Rebalancing.obstacle(next)
          .ifPresent(why ->
              warn(
                  Kind.NOT_REBALANCED,
                  "Group \"%s\" stays where it is: %s.".formatted(plan.name(), why)));
    }
    if (old != null && next != null && old.count() != next.count() && undoesScale(plan.name())) {
      warn(
          Kind.SCALE_UNDONE,
          "Group \"%s\" was scaled to %d, and this sets its count to %d. Use -preserve-counts to keep the scale."
              .formatted(plan.name(), old.count(), next.count()));
    }
  }

  private boolean losesAllHealth(GroupPlan plan) {
    return !after.job().type().runsToCompletion()
        && plan.rollout().lowestHealthy() == 0
        && plan.rollout().waves().stream()
            .flatMap(wave -> wave.steps().stream())
            .anyMatch(step -> step.allocation() != null && stopsAnInstance(step.kind()));
  }

  private static boolean stopsAnInstance(Step.Kind kind) {
    return switch (kind) {
      case REPLACE, MIGRATE, RESTART, CANARY, RETIRE, STOP -> true;
      case PLACE, PROMOTE, UPDATE_IN_PLACE -> false;
    };
  }

  private String outage(GroupPlan plan, boolean forGood) {
    String group = plan.name();
    if (forGood) {
      return "Group \"%s\" will have no instance left.".formatted(group);
    }
    // No surge is quick enough for a node that is lost.
    boolean lost =
        plan.rollout().waves().stream()
            .flatMap(wave -> wave.steps().stream())
            .anyMatch(step -> step.reason().kind() == Reason.Kind.NODE_LOST);
    String remedy =
        lost || after.job().type().runsOnEveryNode()
            ? ""
            : after.job().group(group).flatMap(SurgeRules::forbiddenBy).isPresent()
                ? " To stay up, it needs more instances than are taken at once."
                : " To stay up, it needs more instances than are taken at once, or room for an extra one and `meta { steppe_surge = 1 }`.";
    return "Group \"%s\" will have no healthy instance for a while.%s".formatted(group, remedy);
  }

  private boolean undoesScale(String group) {
    return command instanceof Command.Submit && before.memory().scaled().contains(group);
  }

  private String newGroups() {
    Job old = before.current().job();
    return after.job().groups().stream()
        .map(TaskGroup::name)
        .filter(name -> old.group(name).isEmpty())
        .sorted()
        .map(name -> "\"" + name + "\"")
        .collect(Collectors.joining(" or "));
  }

  private void checkVersionIsLive() {
    Deployment deployment = before.deployment();
    if (deployment == null || command instanceof Command.Redeploy) {
      return;
    }
    boolean unchanged = after.number() == before.current().number();
    if (before.memory().halted()) {
      warn(
          Kind.VERSION_NOT_LIVE,
          "Version %d never went live: its deployment failed. %s"
              .formatted(
                  deployment.version(),
                  unchanged
                      ? "Running the same job retries nothing; `%s` does.".formatted(redeploy())
                      : "The diff is against the stored job, not against what runs."));
    } else if (deployment.active()) {
      warn(
          Kind.VERSION_NOT_LIVE,
          "Version %d is not live yet: its deployment %s. %s"
              .formatted(
                  deployment.version(),
                  deployment.status() == Deployment.Status.PAUSED
                      ? "is paused"
                      : deployment.awaitsPromotion() ? "awaits promotion" : "is running",
                  unchanged ? "This leaves it as it is." : "This cancels it."));
    }
  }

  private String redeploy() {
    return Hints.in(before.key().namespace(), "job redeploy", before.key().id());
  }

  private void checkBatchHasRun() {
    boolean ran =
        after.job().type().runsToCompletion()
            && before.allocations().stream()
                .filter(Allocation::holdsSlot)
                .anyMatch(each -> each.report().status() == Report.Status.COMPLETE);
    if (ran && !(command instanceof Command.Redeploy)) {
      boolean again = groups.stream().anyMatch(group -> group.totals().place() > 0);
      warn(
          Kind.ALREADY_RAN,
          again
              ? "This batch job has already run, and this starts more of its work."
              : "This batch job has already run, and will not run again; `%s` runs it again."
                  .formatted(redeploy()));
    }
  }

  private void warn(Kind kind, String message) {
    found.add(new Warning(kind, message));
  }
}
