package dev.steppe.core.plan;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.placement.Placer;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * What a group still has to do when its rollout stalls. It goes into the totals, so that an
 * instance that is due for replacement is never reported as unchanged.
 */
final class Backlog {

  private final JobState state;
  private final JobVersion current;
  private final TaskGroup group;
  private final GroupForecast forecast;
  private final Placer placer;
  private final Map<Long, List<Effect>> effectsSince = new HashMap<>();

  private Backlog(JobState state, Fleet fleet, TaskGroup group, GroupForecast forecast) {
    this.state = state;
    this.current = state.current();
    this.group = group;
    this.forecast = forecast;
    this.placer = new Placer(state.key(), fleet);
  }

  static void add(Outcome stalled, Fleet fleet, GroupForecast forecast) {
    JobState state = stalled.state();
    if (state.memory().promoted().containsKey(forecast.name())) {
      TaskGroup group = state.current().expanded().group(forecast.name()).orElseThrow();
      new Backlog(state, fleet, group, forecast).count();
    }
  }

  private void count() {
    int canaries = desiredCanaries();
    int count = wantedCount();
    Set<Integer> liveCanaries = new HashSet<>();
    Set<Integer> heldSlots = new HashSet<>();
    Set<UUID> coveredNodes = new HashSet<>();
    for (Allocation holder : state.allocations()) {
      if (!holder.holdsSlot() || !holder.group().equals(group.name())) {
        continue;
      }
      if (holder.intent().role() == Intent.Role.REGULAR) {
        heldSlots.add(holder.slot());
        coveredNodes.add(holder.node());
        due(holder, canaries, count).ifPresent(kind -> forecast.count(kind, holder.id()));
      } else if (holder.live()) {
        liveCanaries.add(holder.slot());
      }
    }
    repeat(Step.Kind.CANARY, canaries - liveCanaries.size());
    repeat(
        Step.Kind.PLACE,
        current.job().type().runsOnEveryNode()
            ? uncoveredNodes(coveredNodes)
            : IntStream.range(canaries, count).filter(slot -> !heldSlots.contains(slot)).count());
  }

  private Optional<Step.Kind> due(Allocation holder, int canaries, int count) {
    if (holder.slot() >= count) {
      return holder.live() ? Optional.of(Step.Kind.STOP) : Optional.empty();
    }
    if (holder.slot() < canaries) {
      return Optional.of(Step.Kind.RETIRE);
    }
    Intent.Vacancy vacancy = holder.intent().vacancy();
    boolean outdated = holder.intent().version() != current.number() && !state.memory().halted();
    if (!holder.live()) {
      boolean refilled = vacancy != null && vacancy.refillAt() != null;
      return refilled || (outdated && mustBeReplaced(holder))
          ? Optional.of(Step.Kind.PLACE)
          : Optional.empty();
    }
    if (outdated && mustBeReplaced(holder)) {
      return Optional.of(Step.Kind.REPLACE);
    }
    return outdated && effects(holder).stream().anyMatch(effect -> effect != Effect.STORED)
        ? Optional.of(Step.Kind.UPDATE_IN_PLACE)
        : Optional.empty();
  }

  private boolean mustBeReplaced(Allocation holder) {
    return current.origin().kind() == JobVersion.Origin.Kind.REDEPLOY
        || effects(holder).contains(Effect.REPLACE)
        || (effects(holder).contains(Effect.IN_PLACE_IF_FITS)
            && !placer.againstStaying(current.expanded(), group, holder).isEmpty());
  }

  private List<Effect> effects(Allocation holder) {
    return effectsSince.computeIfAbsent(
        holder.intent().version(),
        version ->
            JobDiff.forGroup(state.version(version).job(), current.job(), group.name()).stream()
                .map(Change::effect)
                .toList());
  }

  private long uncoveredNodes(Set<UUID> covered) {
    return group.count() == 0
        ? 0
        : placer.feasibleNodes(current.expanded(), group).stream()
            .filter(node -> !covered.contains(node.id()))
            .count();
  }

  /** After a failed rollout a group keeps the count of the version that it runs. */
  private int wantedCount() {
    var promoted = state.memory().promoted().get(group.name());
    return state.memory().halted() && promoted != null ? promoted.count() : group.count();
  }

  private int desiredCanaries() {
    return Optional.ofNullable(state.deployment())
        .filter(Deployment::active)
        .map(deployment -> deployment.groups().get(group.name()))
        .filter(Deployment.Group::awaitsPromotion)
        .map(Deployment.Group::desiredCanaries)
        .orElse(0);
  }

  private void repeat(Step.Kind kind, long times) {
    for (long i = 0; i < times; i++) {
      forecast.count(kind, null);
    }
  }
}
