package dev.steppe.core.plan;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.plan.RolloutSimulation.SimulatedDecision;
import dev.steppe.core.schedule.Action;
import dev.steppe.core.schedule.Command;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a rollout's decisions, one after another, into waves and each group's figures. */
final class ForecastBuilder {

  private final Fleet fleet;
  private final Instant start;
  private final Set<UUID> existing = new HashSet<>();
  private final SortedMap<String, GroupPlanBuilder> groups = new TreeMap<>();
  private final List<Wave> waves = new ArrayList<>();
  private final Map<String, String> withoutSurge = new TreeMap<>();
  private final Map<UUID, Eviction> evicted = new LinkedHashMap<>();
  private boolean listing = true;
  private boolean stoppedSimulating;

  ForecastBuilder(@Nullable JobState before, JobState after, Fleet fleet, Instant start) {
    this.fleet = fleet;
    this.start = start;
    after.current().job().groups().forEach(group -> group(group.name()));
    if (before != null) {
      before.current().job().groups().forEach(group -> group(group.name()));
      for (Allocation allocation : before.allocations()) {
        if (allocation.holdsSlot() || allocation.live()) {
          existing.add(allocation.id());
          group(allocation.group()).startWith(allocation);
        }
      }
    }
  }

  /** By group, what first kept it from the extra instance that it may run. */
  Map<String, String> withoutSurge() {
    return withoutSurge;
  }

  /** By allocation, those of its own that made way for other jobs. */
  Map<UUID, Eviction> evicted() {
    return evicted;
  }

  int waves() {
    return waves.size();
  }

  /** From here on, decisions count only towards the totals. */
  void stopListing() {
    listing = false;
  }

  void record(SimulatedDecision decision) {
    List<Step> steps =
        decision.outcome().actions().stream().flatMap(action -> stepOf(action).stream()).toList();
    steps.forEach(step -> group(step.group()).count(step));
    decision.outcome().allocations().stream()
        .filter(allocation -> !allocation.holdsSlot())
        .forEach(allocation -> group(allocation.group()).forget(allocation));
    for (Action action : decision.outcome().actions()) {
      if (action instanceof Action.SkipSurge skip) {
        withoutSurge.putIfAbsent(skip.allocation().group(), skip.obstacle());
      } else if (action.reason().kind() == Reason.Kind.PREEMPTED) {
        noteEviction(action);
      }
    }
    int number = waves.size() + 1;
    groups.forEach((name, group) -> group.waitFor(decision.outcome().unplaced().get(name), number));
    if (!listing) {
      stoppedSimulating |= !steps.isEmpty();
      steps.forEach(step -> group(step.group()).leaveUnlisted());
      return;
    }
    // Durations are told in nanoseconds, of which a long holds 292 years: this saturates.
    Duration elapsed =
        Duration.ofNanos(TimeUnit.NANOSECONDS.convert(Duration.between(start, decision.at())));
    long version = decision.outcome().state().current().number();
    decision
        .outcome()
        .allocations()
        .forEach(each -> group(each.group()).follow(each, version, elapsed));
    groups.values().forEach(GroupPlanBuilder::measure);
    if (!steps.isEmpty()) {
      int healthy = groups.values().stream().mapToInt(GroupPlanBuilder::healthyNow).sum();
      waves.add(new Wave(number, kindOf(decision.command(), steps), elapsed, healthy, steps));
      steps.stream()
          .collect(Collectors.groupingBy(Step::group))
          .forEach((name, own) ->
              group(name)
                  .add(
                      new Wave(
                          number,
                          kindOf(decision.command(), own),
                          elapsed,
                          group(name).healthyNow(),
                          own)));
    }
  }

  Collection<GroupPlanBuilder> groups() {
    return groups.values();
  }

  /** Groups move at their own pace, so their worst moments may coincide: the figures add up. */
  RolloutForecast rollout() {
    int healthyBefore = 0;
    int lowestHealthy = 0;
    Footprint peakExtra = Footprint.NONE;
    Duration leastTime = Duration.ZERO;
    for (GroupPlanBuilder group : groups.values()) {
      RolloutForecast own = group.rollout();
      healthyBefore += own.healthyBefore();
      lowestHealthy += own.lowestHealthy();
      peakExtra = peakExtra.plus(own.peakExtra());
      leastTime = own.leastTime().compareTo(leastTime) > 0 ? own.leastTime() : leastTime;
    }
    return new RolloutForecast(
        waves, stoppedSimulating, healthyBefore, lowestHealthy, peakExtra, leastTime);
  }

  private GroupPlanBuilder group(String name) {
    return groups.computeIfAbsent(name, GroupPlanBuilder::new);
  }

  private void noteEviction(Action action) {
    Allocation out =
        switch (action) {
          case Action.Replace replace -> replace.replaced();
          case Action.HandOver handOver -> handOver.outgoing();
          case Action.Stop stop -> stop.allocation();
          default -> null;
        };
    if (out != null) {
      evicted.put(
          out.id(),
          new Eviction(
              out.job(),
              out.group(),
              out.name(),
              existing.contains(out.id()) ? out.id() : null,
              nodeOf(out),
              !(action instanceof Action.Stop)));
    }
  }

  private String nodeOf(Allocation allocation) {
    return fleet
        .node(allocation.node())
        .map(each -> each.profile().name())
        .orElseGet(allocation.node()::toString);
  }

  private Optional<Step> stepOf(Action action) {
    Allocation allocation = action.allocation();
    UUID subject =
        switch (action) {
          case Action.Replace replace -> replace.replaced().id();
          case Action.Surge surge -> surge.outgoing().id();
          default -> allocation.id();
        };
    String node = nodeOf(allocation);
    return kindOf(action)
        .map(kind ->
            new Step(
                kind,
                allocation.group(),
                allocation.name(),
                existing.contains(subject) ? subject : null,
                node,
                action.reason(),
                action instanceof Action.Surge));
  }

  private static Optional<Step.Kind> kindOf(Action action) {
    boolean canary = action.allocation().intent().role() == Intent.Role.CANARY;
    Reason.Kind reason = action.reason().kind();
    return switch (action) {
      case Action.Place _ -> Optional.of(canary ? Step.Kind.CANARY : Step.Kind.PLACE);
      case Action.Replace _ when canary && reason == Reason.Kind.SPEC_CHANGED ->
          Optional.of(Step.Kind.CANARY);
      case Action.Replace _, Action.Surge _ ->
          Optional.of(
              reason == Reason.Kind.NODE_DRAINING
                      || reason == Reason.Kind.REBALANCED
                      || reason == Reason.Kind.PREEMPTED
                  ? Step.Kind.MIGRATE
                  : Step.Kind.REPLACE);
      case Action.Restart _ -> Optional.of(Step.Kind.RESTART);
      case Action.UpdateInPlace _ -> Optional.of(Step.Kind.UPDATE_IN_PLACE);
      case Action.Promote _ -> Optional.of(Step.Kind.PROMOTE);
      case Action.Stop _ ->
          Optional.of(reason == Reason.Kind.PROMOTED ? Step.Kind.RETIRE : Step.Kind.STOP);
      case Action.Relabel _, Action.HandOver _, Action.SkipSurge _ -> Optional.empty();
    };
  }

  private static Wave.Kind kindOf(Command command, List<Step> steps) {
    Set<Step.Kind> kinds = steps.stream().map(Step::kind).collect(Collectors.toSet());
    if (command instanceof Command.Promote) {
      return Wave.Kind.MANUAL_PROMOTION;
    }
    if (kinds.contains(Step.Kind.PROMOTE)) {
      return Wave.Kind.AUTO_PROMOTION;
    }
    return kinds.contains(Step.Kind.CANARY) ? Wave.Kind.CANARIES : Wave.Kind.BATCH;
  }
}
