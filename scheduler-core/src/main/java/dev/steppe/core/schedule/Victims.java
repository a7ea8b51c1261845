package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Preemption;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.placement.Claim;
import dev.steppe.core.placement.Fleet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Foresees whether other jobs' budgets would let their allocations go, so that nobody is evicted
 * for room that would never be complete. It decides nothing: the turns are those jobs' own to give.
 */
final class Victims {
  private final WorkingState preemptor;
  private final Fleet fleet;
  private final Map<JobKey, Optional<JobState>> jobs = new HashMap<>();
  private final Map<JobKey, Set<UUID>> exempt = new HashMap<>();

  Victims(WorkingState preemptor) {
    this.preemptor = preemptor;
    this.fleet = preemptor.fleet();
  }

  /** Whether it could go if it were the only one. */
  boolean mayGo(Claim claim) {
    return job(claim.job())
        .filter(job ->
            !exempt.computeIfAbsent(job.key(), _ -> exemptIn(job)).contains(claim.allocation()))
        .isPresent();
  }

  /** The first for which no turn would come, if these were all of the preemptor's preemptions. */
  Optional<UUID> firstRefused(List<Preemption> wanted) {
    DecisionContext context =
        preemptor.context().withOthers(preemptor.context().others().with(preemptor.key(), wanted));
    Fleet shared = fleet;
    for (JobKey key :
        wanted.stream()
            .flatMap(each -> each.victims().stream())
            .map(Preemption.Victim::job)
            .distinct()
            .toList()) {
      WorkingState state = WorkingState.of(job(key).orElseThrow(), shared, context);
      Optional<UUID> refused =
          firstRefused(state, holder -> wanted.stream().anyMatch(each -> each.names(holder.id())));
      if (refused.isPresent()) {
        return refused;
      }
      shared = state.fleet();
    }
    return Optional.empty();
  }

  /**
   * One that finds a new home gives its turn back. One that does not keeps it. The turns that jobs
   * of no less importance have asked for come first, or this job could take the one that completes
   * their room.
   */
  private Optional<UUID> firstRefused(WorkingState state, Predicate<Allocation> named) {
    var changes = new AllocationChanges(state);
    Predicate<Allocation> spokenFor =
        holder -> preemptor.binding().anyMatch(each -> each.names(holder.id()));
    for (String group : groupsOf(state)) {
      Budget budget = budgetOf(state, group);
      int limit = new RolloutStrategy(state, changes, group).maxParallelEvictions();
      List<Allocation> leaving =
          state.instances(group).stream()
              .filter(named.or(spokenFor).and(Victims::needsTurn))
              .sorted(Comparator.comparing(spokenFor.negate()::test))
              .toList();
      for (Allocation holder : leaving) {
        if (budget.allows(holder, limit)) {
          if (!changes.replace(
              holder, holder.intent().version(), Reason.of(Reason.Kind.PREEMPTED))) {
            budget.take(holder);
          }
        } else if (named.test(holder)) {
          return Optional.of(holder.id());
        }
      }
    }
    return Optional.empty();
  }

  /**
   * A system job's instance has nowhere else to run, and a canary or an extra one is there on
   * trial.
   */
  private Set<UUID> exemptIn(JobState job) {
    WorkingState state = WorkingState.of(job, fleet, preemptor.context());
    Set<UUID> exempt =
        state.allocations(Allocation::live).stream()
            .map(Allocation::id)
            .collect(Collectors.toCollection(HashSet::new));
    for (String group : state.type().runsOnEveryNode() ? Set.<String>of() : groupsOf(state)) {
      Budget budget = budgetOf(state, group);
      int limit =
          new RolloutStrategy(state, new AllocationChanges(state), group).maxParallelEvictions();
      state.instances(group).stream()
          .filter(holder ->
              !needsTurn(holder)
                  || (limit > 0
                      && budget.allows(holder, limit)
                      && !Slots.cannotLeaveConsul(state, holder)))
          .forEach(holder -> exempt.remove(holder.id()));
    }
    return exempt;
  }

  /** One that has been told to stop, or whose successor is starting, is on its way already. */
  private static boolean needsTurn(Allocation holder) {
    return holder.live() && !holder.outgoing();
  }

  private static Set<String> groupsOf(WorkingState state) {
    return state.promoted().keySet();
  }

  private static Budget budgetOf(WorkingState state, String group) {
    return new Budget(
            state,
            group,
            state.instances(group),
            Objects.requireNonNull(state.promoted().get(group)).count())
        .onceStarted();
  }

  private Optional<JobState> job(JobKey key) {
    return jobs.computeIfAbsent(key, preemptor.context().others().states());
  }
}
