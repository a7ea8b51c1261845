package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.RestartOptions;
import dev.steppe.core.cluster.Upkeep;
import dev.steppe.core.schedule.Disruption.Cause;
import dev.steppe.core.schedule.Disruption.Means;
import dev.steppe.jobspec.job.Copy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What drains, other jobs, templates and operators want of a group's instances, apart from a new
 * version.
 */
record Maintenance(WorkingState state, RolloutStrategy strategy) {

  private static final int MAX_SOURCES = 10;

  List<Disruption> wantedOf(List<Allocation> holders) {
    List<Disruption> wanted = new ArrayList<>();
    for (Allocation holder : holders) {
      if (Slots.isAtWork(holder)) {
        drain(holder).ifPresent(wanted::add);
        eviction(holder).ifPresent(wanted::add);
        request(holder).ifPresent(wanted::add);
        reconfiguration(holder)
            .ifPresent(reason ->
                wanted.add(
                    Disruption.likeForLike(
                        holder,
                        Cause.CONFIGURATION,
                        Means.RESTART_IN_PLACE,
                        reason,
                        strategy.maxParallel())));
      }
    }
    return wanted;
  }

  /** Why its templates need a restart, if they do and none is on its way. */
  static Optional<Reason> reconfiguration(Allocation allocation) {
    List<String> sources = allocation.report().restarts().sources();
    return sources.isEmpty() || allocation.owesRestart()
        ? Optional.empty()
        : Optional.of(
            Reason.of(
                Reason.Kind.CONFIGURATION_CHANGED, sources.stream().limit(MAX_SOURCES).toList()));
  }

  /** A further change may be the cure, so what the last one broke is tried again at once. */
  void retryAfterChange(String group) {
    List<Allocation> changed =
        state.allocations(each ->
            each.group().equals(group)
                && each.report().restarts().changes() != each.intent().upkeep().changesSeen()
                && each.live());
    for (Allocation each : changed) {
      state.put(
          each,
          each.intent()
              .withUpkeep(
                  Copy.with(
                      each.intent().upkeep(),
                      Upkeep::changesSeen,
                      each.report().restarts().changes())));
    }
    if (!changed.isEmpty()) {
      AllocationStops.refillNow(
          state,
          each ->
              each.group().equals(group)
                  && each.intent().upkeep().isInTurnFor(Reason.Kind.CONFIGURATION_CHANGED)
                  && each.report().status().ended());
    }
  }

  /** Batch work is left to finish until the deadline, and a system job's instances go last. */
  private Optional<Disruption> drain(Allocation holder) {
    boolean moves =
        !state.type().runsOnEveryNode()
            && Slots.drainOf(state, holder).isPresent()
            && (Slots.mustLeaveNow(state, holder) || !state.type().runsToCompletion());
    return moves
        ? Optional.of(
            Disruption.likeForLike(
                holder,
                Cause.DRAIN,
                Means.REPLACE,
                Reason.of(Reason.Kind.NODE_DRAINING, holder.node()),
                strategy.maxParallelMigrations()))
        : Optional.empty();
  }

  private Optional<Disruption> eviction(Allocation holder) {
    return state
        .preemptionOf(holder)
        .map(preemption -> {
          // Whoever reads the reason may have no right to know the jobs of another namespace.
          boolean known = preemption.job().namespace().equals(state.key().namespace());
          var reason =
              new Reason(
                  Reason.Kind.PREEMPTED,
                  known ? List.of(preemption.job().id()) : List.of(),
                  holder.node());
          return Disruption.likeForLike(
              holder, Cause.PREEMPTION, Means.REPLACE, reason, strategy.maxParallelEvictions());
        });
  }

  private Optional<Disruption> request(Allocation holder) {
    Upkeep.Request request = holder.intent().upkeep().request();
    if (request == null || holder.owesRestart()) {
      return Optional.empty();
    }
    RestartOptions options = request.restart();
    if (options == null) {
      return Optional.of(
          Disruption.likeForLike(
              holder,
              Cause.REBALANCE,
              Means.REPLACE,
              Reason.of(Reason.Kind.REBALANCED),
              strategy.maxParallelMigrations()));
    }
    boolean inPlace =
        !options.reschedule()
            && state
                .node(holder.node())
                .filter(
                    node -> NodeFeatures.has(node.profile(), NodeFeatures.Ability.RESTART_TURNS))
                .isPresent();
    return Optional.of(
        Disruption.likeForLike(
            holder,
            Cause.RESTART,
            inPlace ? Means.RESTART_IN_PLACE : Means.REPLACE,
            Reason.of(Reason.Kind.RESTART_REQUESTED),
            Math.min(options.batchSize(), strategy.maxParallel())));
  }
}
