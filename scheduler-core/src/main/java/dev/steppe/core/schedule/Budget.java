package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Presence;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.TurnWait.Absence;
import dev.steppe.core.cluster.TurnWait.State;
import dev.steppe.jobspec.job.JobType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How much of a group is out of service, and so whether one more instance may be. Every voluntary
 * action asks here, whatever its reason.
 */
final class Budget {

  /** In the order in which they take their turns. */
  enum Standing {
    /** It surely serves nothing, so it needs no turn. */
    DOWN,
    /** It may be serving, but cannot be counted on. */
    UNPROVEN,
    AVAILABLE
  }

  private final WorkingState state;
  private final String group;
  private final int slots;
  private final List<Allocation> holders;
  private final List<Allocation> incoming;
  private final Map<UUID, Standing> standings = new HashMap<>();
  private int available;

  /** The slots that may be serving, and are not in the middle of a turn. */
  private int settled;

  private int extras;

  /** Canaries have a budget of their own, but not in a system job, where they are no extras. */
  Budget(WorkingState state, String group, List<Allocation> holders, int count) {
    this.state = state;
    this.group = group;
    this.holders = holders;
    this.incoming =
        holders.stream().anyMatch(Allocation::outgoing)
            ? state.holders(group, Role.INCOMING)
            : List.of();
    extras = incoming.size();
    var evaluator = new HealthEvaluator(state);
    int uncounted = 0;
    for (Allocation holder : holders) {
      Standing standing =
          Slots.mustLeaveNow(state, holder) ? Standing.DOWN : evaluator.standing(holder);
      standings.put(holder.id(), standing);
      count(holder, standing, 1);
      uncounted += isExcused(holder) ? 1 : 0;
    }
    slots = state.type() == JobType.SERVICE ? count : holders.size() - uncounted;
  }

  Standing standing(Allocation holder) {
    return Objects.requireNonNull(standings.get(holder.id()));
  }

  /** Whether taking it leaves no more than {@code limit} out of service. */
  boolean allows(Allocation holder, long limit) {
    return switch (standing(holder)) {
      case DOWN -> true;
      // Taking it lowers no count, but it may be all that serves.
      case UNPROVEN -> slots - settled - (isSettled(holder, Standing.UNPROVEN) ? 0 : 1) < limit;
      case AVAILABLE -> slots - available < limit;
    };
  }

  void take(Allocation holder) {
    count(holder, standing(holder), -1);
    standings.put(holder.id(), Standing.DOWN);
  }

  /** Looks ahead to when those that are starting have proved healthy. */
  Budget onceStarted() {
    for (Allocation holder : holders) {
      if (Slots.isAtWork(holder)
          && !Slots.mustLeaveNow(state, holder)
          && !absence(state, holder).mayLast()) {
        count(holder, standing(holder), -1);
        standings.put(holder.id(), Standing.AVAILABLE);
        count(holder, Standing.AVAILABLE, 1);
      }
    }
    return this;
  }

  boolean allowsExtra(int limit) {
    return extras < limit;
  }

  /** Whether the instance that is to take over from it has failed, or missed its deadline. */
  boolean hasStuckSurge(Allocation outgoing) {
    return incoming.stream()
        .anyMatch(each -> each.slot() == outgoing.slot() && absence(state, each).mayLast());
  }

  void addExtra() {
    extras++;
  }

  /** Who uses the budget up. */
  List<Absence> absent() {
    Stream<Absence> unwell =
        Stream.concat(
                holders.stream()
                    .filter(each -> standing(each) != Standing.AVAILABLE && !isExcused(each)),
                incoming.stream())
            .map(each -> absence(state, each));
    Set<Integer> held = holders.stream().map(Allocation::slot).collect(Collectors.toSet());
    Stream<Absence> unplaced =
        IntStream.range(0, state.type() == JobType.SERVICE ? slots : 0)
            .filter(slot -> !held.contains(slot))
            .mapToObj(
                slot -> new Absence(Allocation.name(state.key(), group, slot), State.UNPLACED));
    return Stream.concat(unwell, unplaced).toList();
  }

  private void count(Allocation holder, Standing standing, int sign) {
    available += standing == Standing.AVAILABLE ? sign : 0;
    settled += isSettled(holder, standing) ? sign : 0;
  }

  private static boolean isSettled(Allocation holder, Standing standing) {
    Intent intent = holder.intent();
    return standing != Standing.DOWN
        && !holder.owesRestart()
        && (intent.upkeep().turn() == null || intent.health().verdict() != Verdict.PENDING);
  }

  /**
   * Only a service has a count to keep. Elsewhere, what has ended or is out of reach is not missed.
   */
  private boolean isExcused(Allocation holder) {
    return state.type() != JobType.SERVICE
        && standing(holder) == Standing.DOWN
        && (state.type().runsToCompletion()
            ? !Slots.isAtWork(holder)
            : Slots.isOutOfReach(state, holder) || Slots.mustLeaveNow(state, holder));
  }

  static Absence absence(WorkingState state, Allocation allocation) {
    return new Absence(allocation.name(), stateOf(state, allocation));
  }

  private static State stateOf(WorkingState state, Allocation allocation) {
    Intent intent = allocation.intent();
    Vacancy vacancy = intent.vacancy();
    if (intent.presence() == Presence.UNKNOWN) {
      return State.UNREACHABLE;
    }
    if (vacancy != null) {
      return vacancy.reason().kind() == Reason.Kind.FAILED ? State.FAILED : State.UNPLACED;
    }
    return switch (intent.health().verdict()) {
      case PENDING, UNWATCHED -> State.STARTING;
      case HEALTHY, UNHEALTHY ->
          new HealthEvaluator(state).isUp(allocation) ? State.STARTING : State.UNHEALTHY;
    };
  }
}
