package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Health.Cause;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent.Role;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Works out afresh, from the allocations and the clock, how the active deployment stands. */
final class DeploymentWatch {

  private DeploymentWatch() {}

  /** Before reconciling: promotes or fails the deployment, if either is due. */
  static void judge(WorkingState draft) {
    Deployment running = draft.activeDeployment().filter(_ -> !draft.paused()).orElse(null);
    if (running == null) {
      return;
    }
    Deployment deployment = counted(draft, running);
    List<String> unhealthy = new ArrayList<>();
    List<String> overdue = new ArrayList<>();
    deployment
        .groups()
        .forEach((name, group) -> {
          Instant deadline = group.requireProgressBy();
          if (cannotRecover(draft, name, group)) {
            unhealthy.add(name);
          } else if (deadline != null && draft.overdue(deadline, group.progressDeadline())) {
            overdue.add(name);
          }
        });
    List<String> waiting = Promotion.waiting(deployment);
    if (!unhealthy.isEmpty()) {
      DeploymentTransitions.fail(
          draft, deployment, DeploymentTransitions.UNHEALTHY_ALLOCATIONS, unhealthy);
    } else if (!overdue.isEmpty()) {
      DeploymentTransitions.fail(
          draft, deployment, DeploymentTransitions.PROGRESS_DEADLINE, overdue);
    } else if (!waiting.isEmpty()
        && Promotion.isAutomatic(deployment)
        && Promotion.objections(draft, deployment, waiting).isEmpty()) {
      Promotion.promote(draft, deployment, waiting);
    }
  }

  /** After reconciling: stores the counts and deadlines, and ends a deployment that is done. */
  static void recount(WorkingState draft) {
    Deployment deployment = draft.activeDeployment().map(each -> counted(draft, each)).orElse(null);
    if (deployment == null) {
      return;
    }
    boolean done =
        !draft.paused()
            && !deployment.awaitsPromotion()
            && deployment.groups().values().stream()
                .allMatch(group -> group.counts().healthy() >= group.counts().desiredTotal());
    if (done) {
      DeploymentTransitions.succeed(draft, deployment);
    } else {
      draft.put(deployment);
    }
  }

  /** The deployment with the counts and deadlines that its allocations give it now. */
  static Deployment counted(WorkingState draft, Deployment deployment) {
    Deployment result = deployment;
    for (Map.Entry<String, Deployment.Group> entry : deployment.groups().entrySet()) {
      String name = entry.getKey();
      Deployment.Group group = entry.getValue();
      List<Allocation> members = members(draft, name);
      Deployment.Counts counts = count(draft, name, group, members);
      int needed = group.awaitsPromotion() ? group.desiredCanaries() : counts.desiredTotal();
      boolean timed =
          !draft.paused() && counts.healthy() < needed && group.progressDeadline().isPositive();
      Instant deadline = timed ? deadline(draft, group, members) : null;
      result = result.withGroup(name, group.withProgress(deadline, counts));
    }
    return result;
  }

  /**
   * An instance that an edit in place made unhealthy is not rescheduled, and is out of service
   * until the edit is undone, so there is nothing to wait for.
   */
  private static boolean cannotRecover(WorkingState draft, String name, Deployment.Group group) {
    if (group.counts().unhealthy() == 0) {
      return false;
    }
    return group.progressDeadline().isZero()
        || members(draft, name).stream()
            .filter(Allocation::live)
            .map(member -> member.intent().health())
            .anyMatch(
                health -> health.verdict() == Verdict.UNHEALTHY && health.cause() == Cause.EDITED);
  }

  private static List<Allocation> members(WorkingState draft, String group) {
    return draft.allocations(each -> draft.inActiveDeployment(each) && each.group().equals(group));
  }

  private static Deployment.Counts count(
      WorkingState draft, String name, Deployment.Group group, List<Allocation> members) {
    HealthJudge judge = new HealthJudge(draft);
    int healthy = 0;
    int unhealthy = 0;
    for (Allocation member : members) {
      if (member.holdsSlot() && member.healthy() && judge.hasCaughtUp(member)) {
        healthy++;
      } else if (member.intent().health().verdict() == Verdict.UNHEALTHY) {
        unhealthy++;
      }
    }
    List<UUID> canaries =
        group.awaitsPromotion()
            ? members.stream()
                .filter(member -> member.holdsSlot() && member.live())
                .sorted(Slots.IN_ORDER)
                .map(Allocation::id)
                .toList()
            : group.counts().canaries();
    // Those that were replaced may have been garbage collected since they were counted.
    return new Deployment.Counts(
        desiredTotal(draft, name),
        Math.max(members.size(), group.counts().placed()),
        healthy,
        Math.max(unhealthy, group.counts().unhealthy()),
        canaries);
  }

  /**
   * A system job is rolled out to the nodes that it is on, of which there must be one. A full node
   * does not hold it up.
   */
  private static int desiredTotal(WorkingState draft, String name) {
    List<Allocation> holders = draft.holders(name, Role.REGULAR);
    int count = draft.current().job().group(name).orElseThrow().count();
    if (draft.type().runsOnEveryNode()) {
      return holders.isEmpty()
          ? count
          : (int) holders.stream().filter(each -> !Slots.isOutOfReach(draft, each)).count();
    }
    return count
        - (int)
            holders.stream()
                .filter(each -> each.slot() < count && Slots.isOutOfReach(draft, each))
                .count();
  }

  /** It runs from when progress is first needed, and again from each newly healthy allocation. */
  private static Instant deadline(
      WorkingState draft, Deployment.Group group, List<Allocation> members) {
    Instant standing = group.requireProgressBy();
    Instant deadline = standing != null ? standing : draft.now().plus(group.progressDeadline());
    for (Allocation member : members) {
      Health health = member.intent().health();
      if (member.healthy() && health.cause() != Cause.RELAPSED) {
        Instant nextBatch =
            health.since().plus(RolloutStrategy.stagger(draft, draft.groupOf(member)));
        deadline = Times.latest(deadline, nextBatch.plus(group.progressDeadline()));
      }
    }
    return deadline;
  }
}
