package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Health.Cause;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.jobspec.job.HealthCheck;
import dev.steppe.jobspec.job.Migrate;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.time.Duration;
import java.time.Instant;

/** Gives each allocation its verdict: healthy once it has been up for long enough, in time. */
final class HealthJudge {

  private record Rules(HealthCheck mode, Duration minHealthyTime, Duration deadline) {}

  /** For a group that has neither an update nor a migrate block. */
  private static final Rules FALLBACK =
      new Rules(HealthCheck.TASK_STATES, Duration.ofSeconds(10), Duration.ofMinutes(5));

  private final WorkingState draft;

  HealthJudge(WorkingState draft) {
    this.draft = draft;
  }

  void judgeAll() {
    if (draft.type().runsToCompletion()) {
      return;
    }
    for (Allocation holder : draft.allocations(each -> each.holdsSlot() && Slots.isAtWork(each))) {
      Health health = verdictOn(holder);
      if (!health.equals(holder.intent().health())) {
        draft.put(holder, holder.intent().withHealth(health));
      }
    }
  }

  /** Whether it is up at this moment, whatever the verdict on it. */
  boolean isUp(Allocation allocation) {
    return Slots.isAtWork(allocation)
        && AllocationHealth.upSince(
                allocation, draft.groupOf(allocation), rulesFor(allocation).mode())
            .isPresent();
  }

  /** Whether its node, and Consul where that counts, have taken its version. */
  boolean hasCaughtUp(Allocation allocation) {
    return AllocationHealth.areCurrent(
        allocation, draft.groupOf(allocation), rulesFor(allocation).mode());
  }

  private Health verdictOn(Allocation holder) {
    Health health = holder.intent().health();
    if (health.verdict() == Verdict.HEALTHY && !draft.inActiveDeployment(holder)) {
      return health;
    }
    Rules rules = rulesFor(holder);
    if (rules.mode() == HealthCheck.MANUAL) {
      return health;
    }
    return switch (health.verdict()) {
      case UNWATCHED -> Health.pending(Cause.STARTED, draft.now());
      case HEALTHY -> isUp(holder) ? health : Health.pending(Cause.RELAPSED, draft.now());
      case UNHEALTHY ->
          !verdictIsFinal(holder) && hasProvedItself(holder, rules)
              ? health.judged(Verdict.HEALTHY, draft.now())
              : health;
      case PENDING -> {
        if (hasProvedItself(holder, rules)) {
          yield health.judged(Verdict.HEALTHY, draft.now());
        }
        boolean late =
            hasDeadline(holder)
                && draft.overdue(health.since().plus(rules.deadline()), rules.deadline());
        yield late ? health.judged(Verdict.UNHEALTHY, draft.now()) : health;
      }
    };
  }

  private boolean hasProvedItself(Allocation holder, Rules rules) {
    Instant trialBegan = holder.intent().health().since();
    return hasCaughtUp(holder)
        && AllocationHealth.upSince(holder, draft.groupOf(holder), rules.mode())
            .map(since -> Times.latest(since, trialBegan).plus(rules.minHealthyTime()))
            .map(draft::reached)
            .orElse(false);
  }

  /** A deployment holds an allocation to its verdict. Afterwards, one that recovers is healthy. */
  private boolean verdictIsFinal(Allocation holder) {
    return draft
        .deployment()
        .filter(deployment -> deployment.id().equals(holder.intent().deployment()))
        .filter(deployment -> deployment.status() != Deployment.Status.SUCCESSFUL)
        .isPresent();
  }

  /** An allocation that was healthy before has until the progress deadline to recover. */
  private boolean hasDeadline(Allocation holder) {
    Update update = draft.groupOf(holder).update();
    return holder.intent().health().cause() != Cause.RELAPSED
        || !draft.inActiveDeployment(holder)
        || update == null
        || update.progressDeadline().isZero();
  }

  /** A deployment judges by {@code update}. Outside one, the verdict serves only to pace drains. */
  private Rules rulesFor(Allocation allocation) {
    TaskGroup group = draft.groupOf(allocation);
    Update update = group.update();
    Migrate migrate = group.migrate();
    if (update != null && draft.inActiveDeployment(allocation)) {
      return new Rules(update.healthCheck(), update.minHealthyTime(), update.healthyDeadline());
    }
    if (migrate != null) {
      return automatic(migrate.healthCheck(), migrate.minHealthyTime(), migrate.healthyDeadline());
    }
    return update == null
        ? FALLBACK
        : automatic(update.healthCheck(), update.minHealthyTime(), update.healthyDeadline());
  }

  /** Only a deployment can be given verdicts by hand. */
  private static Rules automatic(HealthCheck mode, Duration minHealthyTime, Duration deadline) {
    return new Rules(
        mode == HealthCheck.MANUAL ? HealthCheck.TASK_STATES : mode, minHealthyTime, deadline);
  }
}
