package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Health.Cause;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Upkeep;
import dev.steppe.core.schedule.Budget.Standing;
import dev.steppe.jobspec.job.HealthCheck;
import dev.steppe.jobspec.job.Migrate;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** Gives each allocation its verdict: healthy once it has been up for long enough, in time. */
final class HealthEvaluator {

  private record HealthRules(HealthCheck mode, Duration minHealthyTime, Duration deadline) {}

  /** For a group that has neither an update nor a migrate block. */
  private static final HealthRules FALLBACK =
      new HealthRules(HealthCheck.TASK_STATES, Duration.ofSeconds(10), Duration.ofMinutes(5));

  private final WorkingState state;

  HealthEvaluator(WorkingState state) {
    this.state = state;
  }

  void judgeAll() {
    if (state.type().runsToCompletion()) {
      return;
    }
    for (Allocation holder :
        state.allocations(each -> each.holdsSlot() && Slots.isAtWork(each) && !each.withheld())) {
      Health health = verdictOn(holder);
      if (!health.equals(holder.intent().health())) {
        state.put(
            holder,
            judged(
                health.verdict() == Verdict.UNHEALTHY
                    ? Diagnoses.diagnosed(state, holder)
                    : holder.intent(),
                health));
      }
    }
  }

  /** Health ends a turn. An incoming allocation's lasts until it has taken over. */
  static Intent judged(Intent intent, Health health) {
    boolean turnIsOver =
        health.verdict() == Verdict.HEALTHY && intent.role() != Intent.Role.INCOMING;
    return intent
        .withHealth(health)
        .withUpkeep(turnIsOver ? intent.upkeep().withTurn(null) : intent.upkeep());
  }

  /** What taking it out of service would cost, by how it is now and not by an old verdict. */
  Standing standing(Allocation holder) {
    TaskGroup group = state.groupOf(holder);
    if (!Slots.isAtWork(holder) || AllocationHealth.isDown(holder, group)) {
      return Standing.DOWN;
    }
    Health health = holder.intent().health();
    if (holder.owesRestart() || health.verdict() == Verdict.UNWATCHED) {
      return holder.owesRestart() ? Standing.UNPROVEN : Standing.AVAILABLE;
    }
    HealthRules rules = rulesFor(holder);
    boolean steady =
        health.verdict() != Verdict.PENDING
            && AllocationHealth.upSince(holder, group, rules.mode())
                .filter(since ->
                    (health.verdict() == Verdict.HEALTHY && !since.isAfter(health.since()))
                        || state.reached(since.plus(rules.minHealthyTime())))
                .isPresent();
    return steady ? Standing.AVAILABLE : Standing.UNPROVEN;
  }

  /** Whether it is up at this moment, whatever the verdict on it. */
  boolean isUp(Allocation allocation) {
    return Slots.isAtWork(allocation)
        && AllocationHealth.upSince(
                allocation, state.groupOf(allocation), rulesFor(allocation).mode())
            .isPresent();
  }

  /** Whether its node, and Consul where that counts, have taken its version. */
  boolean hasCaughtUp(Allocation allocation) {
    return !allocation.owesRestart()
        && AllocationHealth.areCurrent(
            allocation, state.groupOf(allocation), rulesFor(allocation).mode());
  }

  private Health verdictOn(Allocation holder) {
    Health health = holder.intent().health();
    if (health.verdict() == Verdict.HEALTHY && !state.inActiveDeployment(holder)) {
      return health;
    }
    HealthRules rules = rulesFor(holder);
    if (rules.mode() == HealthCheck.MANUAL) {
      return health;
    }
    return switch (health.verdict()) {
      case UNWATCHED -> Health.pending(Cause.STARTED, state.now());
      case HEALTHY -> isUp(holder) ? health : Health.pending(Cause.RELAPSED, state.now());
      case UNHEALTHY ->
          !verdictIsFinal(holder) && hasProvedItself(holder, rules)
              ? health.judged(Verdict.HEALTHY, state.now())
              : health;
      case PENDING -> {
        if (hasProvedItself(holder, rules)) {
          yield health.judged(Verdict.HEALTHY, state.now());
        }
        boolean late =
            hasDeadline(holder)
                && state.overdue(health.since().plus(rules.deadline()), rules.deadline());
        yield late ? health.judged(Verdict.UNHEALTHY, state.now()) : health;
      }
    };
  }

  private boolean hasProvedItself(Allocation holder, HealthRules rules) {
    Instant trialBegan = holder.intent().health().since();
    return hasCaughtUp(holder)
        && AllocationHealth.upSince(holder, state.groupOf(holder), rules.mode())
            .map(since -> Times.latest(since, trialBegan).plus(rules.minHealthyTime()))
            .map(state::reached)
            .orElse(false);
  }

  /** A deployment holds an allocation to its verdict. Afterwards, one that recovers is healthy. */
  private boolean verdictIsFinal(Allocation holder) {
    // After these, the verdict says nothing about the version.
    boolean maintained =
        Stream.of(
                Reason.Kind.CONFIGURATION_CHANGED,
                Reason.Kind.RESTART_REQUESTED,
                Reason.Kind.REBALANCED,
                Reason.Kind.PREEMPTED,
                Reason.Kind.NODE_DRAINING)
            .anyMatch(holder.intent().upkeep()::isInTurnFor);
    return !maintained
        && state
            .deployment()
            .filter(deployment -> deployment.id().equals(holder.intent().deployment()))
            .filter(deployment -> deployment.status() != Deployment.Status.SUCCESSFUL)
            .isPresent();
  }

  /** An allocation that was healthy before has until the progress deadline to recover. */
  private boolean hasDeadline(Allocation holder) {
    Update update = state.groupOf(holder).update();
    return holder.intent().health().cause() != Cause.RELAPSED
        || !state.inActiveDeployment(holder)
        || update == null
        || update.progressDeadline().isZero();
  }

  /** Deployments and restarts judge by {@code update}, and all else by {@code migrate}. */
  private HealthRules rulesFor(Allocation allocation) {
    TaskGroup group = state.groupOf(allocation);
    Update update = group.update();
    Migrate migrate = group.migrate();
    if (update != null && state.inActiveDeployment(allocation)) {
      return new HealthRules(
          update.healthCheck(), update.minHealthyTime(), update.healthyDeadline());
    }
    Upkeep upkeep = allocation.intent().upkeep();
    boolean restarted =
        upkeep.isInTurnFor(Reason.Kind.CONFIGURATION_CHANGED)
            || upkeep.isInTurnFor(Reason.Kind.RESTART_REQUESTED);
    if (migrate != null && (update == null || !restarted)) {
      return automatic(migrate.healthCheck(), migrate.minHealthyTime(), migrate.healthyDeadline());
    }
    return update == null
        ? FALLBACK
        : automatic(update.healthCheck(), update.minHealthyTime(), update.healthyDeadline());
  }

  /** Only a deployment can be given verdicts by hand. */
  private static HealthRules automatic(
      HealthCheck mode, Duration minHealthyTime, Duration deadline) {
    return new HealthRules(
        mode == HealthCheck.MANUAL ? HealthCheck.TASK_STATES : mode, minHealthyTime, deadline);
  }
}
