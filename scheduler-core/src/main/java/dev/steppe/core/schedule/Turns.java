package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.TurnWait;
import dev.steppe.core.cluster.TurnWait.Obstacle;
import dev.steppe.core.cluster.Upkeep;
import dev.steppe.core.schedule.Budget.Standing;
import dev.steppe.core.schedule.Disruption.Cause;
import dev.steppe.core.schedule.Disruption.Means;
import dev.steppe.jobspec.job.TaskGroup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives one group's disruptions their turns, as far as its budget goes, and notes who waits. */
final class Turns {

  private record Waiting(Disruption disruption, Obstacle obstacle) {}

  private final WorkingState state;
  private final AllocationChanges changes;
  private final RolloutStrategy strategy;
  private final Budget budget;

  /* What did not fit for one holder will not fit for its twin, so the placer is asked once. */
  private final Set<List<Object>> withoutRoom = new HashSet<>();
  private final Map<List<Object>, String> withoutExtra = new HashMap<>();

  /** How many more instances may try the new version before the last have proved it. */
  private long trials;

  /** What holds an operator's next batch of restarts back, as of before this one. */
  private Optional<Obstacle> batchWait = Optional.empty();

  private long queued;
  private boolean askedForRoom;

  Turns(
      WorkingState state,
      AllocationChanges changes,
      RolloutStrategy strategy,
      Budget budget,
      long trials) {
    this.state = state;
    this.changes = changes;
    this.strategy = strategy;
    this.budget = budget;
    this.trials = trials;
  }

  /** One turn serves all the reasons that an instance has. */
  void give(List<Disruption> wanted) {
    batchWait =
        wanted.stream()
            .filter(each -> each.cause() == Cause.RESTART)
            .findFirst()
            .flatMap(first -> new Requests(state).batchWait(first.holder()));
    Set<UUID> served = new HashSet<>();
    Map<UUID, Waiting> waiting = new LinkedHashMap<>();
    for (Disruption next : inOrder(wanted)) {
      UUID id = next.holder().id();
      if (next.holder().outgoing()) {
        if (budget.hasStuckSurge(next.holder())) {
          waiting.merge(id, new Waiting(next, Obstacle.BUDGET), (first, _) -> first);
        }
      } else if (!served.contains(id)) {
        Optional<Obstacle> obstacle = attempt(next);
        if (obstacle.isEmpty()) {
          served.add(id);
          waiting.remove(id);
          trials -= triesNewVersion(next) ? 1 : 0;
        } else if (next.cause() == Cause.DRAIN
            || (next.cause() != Cause.CANARY && !waiting.containsKey(id))) {
          waiting.put(id, new Waiting(next, obstacle.get()));
        }
      }
    }
    note(waiting.values());
  }

  /** What is broken goes first, then the nearest deadline, and then by cause. */
  private List<Disruption> inOrder(List<Disruption> wanted) {
    record Ranked(Disruption disruption, Standing standing, Instant deadline) {}
    Comparator<Ranked> order =
        Comparator.comparing((Ranked each) -> each.standing() != Standing.DOWN)
            .thenComparing(Ranked::deadline)
            .thenComparing(each -> each.disruption().cause())
            .thenComparing(Ranked::standing);
    return wanted.stream()
        .map(each -> new Ranked(each, budget.standing(each.holder()), deadline(each)))
        .sorted(order)
        .map(Ranked::disruption)
        .toList();
  }

  /** The nearest that its turn would meet: a drain's, or that of a secret which is running out. */
  private Instant deadline(Disruption disruption) {
    boolean empties =
        disruption.cause() == Cause.DRAIN
            || (disruption.cause() == Cause.RELEASE && disruption.means() == Means.REPLACE);
    Optional<Instant> ofDrain =
        Slots.drainOf(state, disruption.holder())
            .filter(_ -> empties)
            .map(drain -> Objects.requireNonNullElse(drain.forceAt(), Instant.MAX.minusSeconds(1)));
    Optional<Instant> ofSecret =
        Optional.ofNullable(disruption.holder().report().restarts().deadline())
            .filter(_ -> disruption.means() != Means.EDIT_IN_PLACE);
    return Stream.concat(ofDrain.stream(), ofSecret.stream())
        .min(Comparator.naturalOrder())
        .orElse(Instant.MAX);
  }

  /** Empty if it was begun. */
  private Optional<Obstacle> attempt(Disruption next) {
    if (next.cause() == Cause.DRAIN && Slots.mustLeaveNow(state, next.holder())) {
      evict(next);
      return Optional.empty();
    }
    return obstacleTo(next).or(() -> surges(next) ? startFirst(next) : stopFirst(next));
  }

  private Optional<Obstacle> startFirst(Disruption next) {
    if (!budget.allowsExtra(Math.min(next.limit(), strategy.maxExtra()))) {
      return Optional.of(Obstacle.BUDGET);
    }
    Optional<String> forbidden =
        SurgeRules.forbiddenBy(state.groupOf(next.holder()))
            .or(() -> SurgeRules.forbiddenBy(strategy.spec()));
    Optional<String> noExtra = forbidden.or(() -> surge(next));
    if (noExtra.isEmpty()) {
      return Optional.empty();
    }
    // The room that another surge has taken comes back. If that one is failing, so might this.
    if (forbidden.isEmpty() && (!budget.allowsExtra(1) || Surge.isUnderWay(state))) {
      return Optional.of(Obstacle.BUDGET);
    }
    Optional<Obstacle> obstacle = stopFirst(next);
    if (obstacle.isEmpty()) {
      state.record(new Action.SkipSurge(next.holder(), noExtra.get(), next.reason()));
    } else if (forbidden.isEmpty() && obstacle.get() == Obstacle.BUDGET && !askedForRoom) {
      askedForRoom = true;
      // Room for an extra instance would end the wait as well as a repair would.
      if (budget.absent().stream().anyMatch(TurnWait.Absence::mayLast)) {
        changes.queue(next.holder());
      }
    }
    return obstacle;
  }

  private Optional<Obstacle> stopFirst(Disruption next) {
    Allocation holder = next.holder();
    // Instances that have no node cannot be waited for, if this is what makes room for them.
    long excused =
        next.cause() == Cause.RELEASE
                && !budget.allows(holder, next.limit())
                && strategy.makesRoom(holder)
            ? changes.unfilled(holder.group())
            : 0;
    if (!budget.allows(holder, next.limit() + excused)) {
      return Optional.of(Obstacle.BUDGET);
    }
    if (next.means() == Means.RESTART_IN_PLACE
        && state.node(holder.node()).flatMap(Node::diskProblem).isPresent()) {
      return Optional.of(Obstacle.DISK);
    }
    if (next.cause() == Cause.PREEMPTION) {
      evict(next);
    } else if (!takeOut(next)) {
      return giveUpOrQueue(next);
    }
    budget.take(holder);
    return Optional.empty();
  }

  private Optional<Obstacle> obstacleTo(Disruption next) {
    Allocation holder = next.holder();
    boolean down = budget.standing(holder) == Standing.DOWN;
    if (next.limit() == 0) {
      return Optional.of(Obstacle.FORBIDDEN);
    }

    if (triesNewVersion(next)
        && trials <= 0
        && !(down && next.cause() == Cause.RELEASE && strategy.isRepair(holder))) {
      return Optional.of(Obstacle.BUDGET);
    }
    if (next.means() != Means.EDIT_IN_PLACE && Slots.cannotLeaveConsul(state, holder)) {
      return Optional.of(Obstacle.CONSUL);
    }
    return down || next.cause() != Cause.RESTART ? Optional.empty() : batchWait;
  }

  private boolean surges(Disruption next) {
    return strategy.maxExtra() > 0
        && next.limit() != RolloutStrategy.UNLIMITED
        && next.role() == Role.REGULAR
        && next.means() != Means.EDIT_IN_PLACE
        && budget.standing(next.holder()) != Standing.DOWN;
  }

  /** Starts the extra instance, or says why there is no room for it. */
  private Optional<String> surge(Disruption next) {
    UUID target = targetOf(next);
    List<Object> twins = List.of(next.version(), Optional.ofNullable(target), ownVolumes(next));
    if (!withoutExtra.containsKey(twins)) {
      changes
          .surge(next.holder(), next.version(), next.reason(), target)
          .ifPresentOrElse(failure -> withoutExtra.put(twins, failure.summary()), budget::addExtra);
    }
    return Optional.ofNullable(withoutExtra.get(twins));
  }

  /** False if its replacement found no room. */
  private boolean takeOut(Disruption next) {
    Allocation holder = next.holder();
    switch (next.means()) {
      case EDIT_IN_PLACE ->
          changes.updateInPlace(
              holder,
              next.version(),
              state.diff(holder.group(), holder.intent().version(), next.version()));
      case RESTART_IN_PLACE -> AllocationStops.restart(state, holder, next.reason());
      case REPLACE -> {
        UUID target = targetOf(next);
        List<Object> twins =
            List.of(
                holder.node(),
                holder.intent().version(),
                holder.holdsResources(),
                next.version(),
                Optional.ofNullable(target),
                ownVolumes(next));
        if (withoutRoom.contains(twins) || !changes.replaceInTurn(next, target)) {
          withoutRoom.add(twins);
          return false;
        }
      }
    }
    return true;
  }

  /** Instances that have volumes are no twins: each may need, or give up, others. */
  private Optional<Integer> ownVolumes(Disruption next) {
    TaskGroup group =
        state.version(next.version()).expanded().group(next.holder().group()).orElseThrow();
    return Optional.of(next.holder().slot()).filter(_ -> !group.volumes().isEmpty());
  }

  /** A move whose node has filled up is not worth waiting for. */
  private Optional<Obstacle> giveUpOrQueue(Disruption next) {
    if (next.cause() == Cause.REBALANCE) {
      new Requests(state).put(next.holder().id(), null);
      return Optional.empty();
    }
    if (!triesNewVersion(next) || !Slots.isAtWork(next.holder()) || queued++ < trials) {
      changes.queue(next.holder());
    }
    return Optional.of(Obstacle.ROOM);
  }

  /** It stops even with nowhere to go. */
  private void evict(Disruption next) {
    if (!takeOut(next)) {
      changes.vacate(next.holder(), next.reason());
      changes.queue(next.holder());
    }
  }

  private static boolean triesNewVersion(Disruption next) {
    return next.cause() == Cause.RELEASE || next.cause() == Cause.CANARY;
  }

  private static @Nullable UUID targetOf(Disruption next) {
    Upkeep.Request request = next.holder().intent().upkeep().request();
    return next.cause() == Cause.REBALANCE && request != null ? request.target() : null;
  }

  /** One note for each reason, under the gravest obstacle that any of its instances met. */
  private void note(Collection<Waiting> waiting) {
    Map<List<Object>, List<Waiting>> byReason = new LinkedHashMap<>();
    for (Waiting each : waiting) {
      Reason reason = each.disruption().reason();
      byReason
          .computeIfAbsent(
              List.of(
                  reason.kind(),
                  each.disruption().cause() == Cause.DRAIN
                      ? each.disruption().holder().node()
                      : ""),
              _ -> new ArrayList<>())
          .add(each);
    }
    for (List<Waiting> alike : byReason.values()) {
      Disruption first = alike.getFirst().disruption();
      Obstacle obstacle = Collections.max(alike.stream().map(Waiting::obstacle).toList());
      changes.note(
          new TurnWait(
              first.holder().group(),
              first.reason(),
              alike.size(),
              obstacle,
              obstacle == Obstacle.BUDGET ? budget.absent() : List.of()));
    }
  }
}
