package dev.steppe.core.simulation;

import static dev.steppe.core.simulation.Violation.Rule.A_SURGE_KEEPS_THE_COUNT;
import static dev.steppe.core.simulation.Violation.Rule.THE_BUDGET_HOLDS;
import static dev.steppe.core.simulation.Violation.unless;
import static java.util.Objects.requireNonNull;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent.Desired;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.schedule.Action;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The fifth promise, by the simulator's own account of what serves. A decision that takes an
 * available instance of its own accord leaves no more than the group's limit out of service, and
 * none in a group that surges, unless it says why.
 */
final class BudgetCheck {

  private static final int NO_LIMIT = 1_000_000;

  private final World world;
  private final Decision decision;
  private final JobState job;

  BudgetCheck(World world, Decision decision) {
    this.world = world;
    this.decision = decision;
    this.job = decision.outcome().state();
  }

  void check() {
    JobState before = decision.before();
    if (before == null
        || decision.outcome().actions().isEmpty()
        || job.current().job().type().runsToCompletion()) {
      return;
    }
    Set<UUID> available =
        before.allocations().stream()
            .filter(each -> each.healthy() && serves(each) && isSteady(each) && !isForcedOut(each))
            .map(Allocation::id)
            .collect(Collectors.toSet());
    for (Action action : decision.outcome().actions()) {
      takenOut(action)
          .filter(out -> available.contains(out.id()) && isCounted(out))
          .ifPresent(out ->
              job.current().job().group(out.group()).ifPresent(group -> check(action, out, group)));
      if (action instanceof Action.HandOver over
          && available.contains(over.outgoing().id())
          && over.outgoing().intent().vacancy() == null) {
        unless(
            over.allocation().healthy() && serves(over.allocation()),
            A_SURGE_KEEPS_THE_COUNT,
            action);
      }
      if (action instanceof Action.Surge) {
        checkExtras(action);
      }
    }
  }

  static Optional<Allocation> takenOut(Action action) {
    return switch (action) {
      case Action.Replace replace -> Optional.of(replace.replaced());
      case Action.Restart restart -> Optional.of(restart.allocation());
      case Action.Stop stop -> Optional.of(stop.allocation());
      case Action.UpdateInPlace update ->
          Optional.of(update.allocation()).filter(_ -> update.gated());
      case Action.Place _,
          Action.Relabel _,
          Action.Promote _,
          Action.Surge _,
          Action.HandOver _,
          Action.SkipSurge _ ->
          Optional.empty();
    };
  }

  private void check(Action action, Allocation out, TaskGroup group) {
    int limit = limit(action, group);
    if (limit < 0 || limit == NO_LIMIT) {
      return;
    }
    List<Allocation> holders =
        job.allocations().stream()
            .filter(
                each -> each.holdsSlot() && each.group().equals(group.name()) && isCounted(each))
            .toList();
    long serving =
        holders.stream()
            .filter(each ->
                serves(each)
                    && (each.healthy() || each.intent().health().verdict() == Verdict.UNHEALTHY))
            .count();
    // A system job is wanted where it can be started, and is not missed where an operator stopped
    // it.
    long count =
        isSystem()
            ? holders.stream()
                .filter(each ->
                    serves(each)
                        || (world.node(each.node()).acceptsWork()
                            && each.intent().desired() == Desired.RUN))
                .count()
            : requireNonNull(job.memory().promoted().get(group.name())).count();
    boolean shrinks =
        decision.outcome().actions().stream()
            .flatMap(each -> takenOut(each).stream())
            .anyMatch(each -> each.group().equals(group.name()) && shrinks(each, group));
    long excused =
        shrinks && !isSystem()
            ? count
                - holders.stream()
                    .filter(each -> each.live() && each.intent().vacancy() == null)
                    .count()
                + startedInEmptySlots(group)
            : 0;
    // Where reasons overlap, the larger limit holds.
    int largest =
        decision.outcome().actions().stream()
            .filter(each ->
                each.allocation().group().equals(group.name()) && takenOut(each).isPresent())
            .mapToInt(each -> limit(each, group))
            .max()
            .orElse(limit);
    unless(serving >= count - largest - excused, THE_BUDGET_HOLDS, action);
    boolean explained =
        decision.outcome().actions().stream()
            .anyMatch(each ->
                each instanceof Action.SkipSurge && each.allocation().id().equals(out.id()));
    unless(
        extras(group) == 0 || action instanceof Action.UpdateInPlace || explained,
        A_SURGE_KEEPS_THE_COUNT,
        action);
  }

  /** Negative if the action is not the scheduler's choice. */
  private int limit(Action action, TaskGroup group) {
    int update = requireNonNull(group.update()).maxParallel();
    return switch (action.reason().kind()) {
      case NODE_DRAINING, REBALANCED, PREEMPTED ->
          isSystem() ? -1 : requireNonNull(group.migrate()).maxParallel();
      case SPEC_CHANGED,
          REDEPLOYED,
          NODE_UNFIT,
          DEPLOYMENT_ENDED,
          CONFIGURATION_CHANGED,
          RESTART_REQUESTED ->
          isSystem() && action instanceof Action.Stop ? -1 : update == 0 ? NO_LIMIT : update;
      default -> -1;
    };
  }

  private void checkExtras(Action action) {
    TaskGroup group = job.current().job().group(action.allocation().group()).orElse(null);
    if (group != null
        && job.current().number() == requireNonNull(decision.before()).current().number()) {
      long incoming =
          job.allocations().stream()
              .filter(each ->
                  each.holdsSlot()
                      && each.group().equals(group.name())
                      && each.intent().role() == Role.INCOMING)
              .count();
      int limit = limit(action, group);
      unless(incoming <= extras(group) && extras(group) > 0, A_SURGE_KEEPS_THE_COUNT, action);
      unless(
          incoming
              <= Math.max(
                      limit,
                      Math.max(
                          requireNonNull(group.migrate()).maxParallel(),
                          requireNonNull(group.update()).maxParallel()))
                  + group.update().canary(),
          THE_BUDGET_HOLDS,
          action);
    }
  }

  private int extras(TaskGroup group) {
    Update update = requireNonNull(group.update());
    String asked = group.meta().get("steppe_surge");
    return isSystem()
        ? 0
        : asked != null
            ? Integer.parseInt(asked)
            : update.canary() > 0 && update.maxParallel() > 0 ? Integer.MAX_VALUE : 0;
  }

  private boolean shrinks(Allocation out, TaskGroup group) {
    return group.tasks().getFirst().resources().memoryMb() < out.intent().grant().memoryMb();
  }

  /** Those that got the room that this decision made. */
  private long startedInEmptySlots(TaskGroup group) {
    return decision.outcome().actions().stream()
        .filter(each ->
            (each instanceof Action.Place
                    || (each instanceof Action.Replace replace
                        && replace.replaced().intent().vacancy() != null))
                && each.allocation().group().equals(group.name()))
        .count();
  }

  private boolean isCounted(Allocation each) {
    return isSystem() || each.intent().role() == Role.REGULAR;
  }

  private boolean serves(Allocation each) {
    return each.live()
        && each.services().passingSince() != null
        && !each.owesRestart()
        && world.node(each.node()).status() == Node.Status.READY;
  }

  private static boolean isSteady(Allocation each) {
    return !requireNonNull(each.services().passingSince()).isAfter(each.intent().health().since());
  }

  private boolean isForcedOut(Allocation each) {
    Node.Drain drain = world.node(each.node()).drain();
    return drain != null && drain.forceAt() != null && !drain.forceAt().isAfter(world.now());
  }

  private boolean isSystem() {
    return job.current().job().type().runsOnEveryNode();
  }
}
