package dev.steppe.core.recovery;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.jobspec.job.JobType;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays what the nodes hold over a job's stored allocations, and gives each slot one holder. */
final class SlotHolders {
  private final Map<UUID, Allocation> allocations = new TreeMap<>();
  private final Set<UUID> running = new HashSet<>();
  private final JobType type;
  private final Instant now;

  SlotHolders(JobType type, Instant now) {
    this.type = type;
    this.now = now;
  }

  /**
   * Takes an allocation that the database knows.
   *
   * @param offer null if its node has not offered it
   * @param heard whether its node has offered all that it holds
   * @param follow whether its node's word on its version and role counts
   */
  void addStored(Allocation stored, @Nullable Offer offer, boolean heard, boolean follow) {
    if (offer != null && offer.running()) {
      running.add(stored.id());
    }
    allocations.put(
        stored.id(),
        offer != null ? merged(stored, offer, follow) : heard ? absent(stored) : stored);
  }

  /** Takes one that it does not know, after any that it replaced. */
  void addNew(Offer offer) {
    Allocation offered = offer.allocation();
    if (offer.running()) {
      running.add(offered.id());
    }
    Intent intent = offered.intent().withHealth(trial()).withReschedules(attemptsBefore(offered));
    if (offered.report().status().ended()) {
      intent = intent.withDesired(Intent.Desired.RUN);
    }
    allocations.put(
        offered.id(),
        offered.withIntent(
            intent.after(Intent.Event.Kind.PLACED, Reason.of(Reason.Kind.RECOVERED), now)));
  }

  /** One that runs wins, then one that has reached its node, and then the newest. */
  List<Allocation> settle() {
    if (type == JobType.SERVICE) {
      resumeSurges();
    }
    Set<UUID> replaced =
        allocations.values().stream()
            .map(Allocation::previous)
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    Comparator<Allocation> rank =
        Comparator.comparing(
                (Allocation each) -> !type.runsToCompletion() && running.contains(each.id()))
            .thenComparing(each -> each.report().sequence() > 0)
            .thenComparing(each -> !replaced.contains(each.id()))
            .thenComparing(Allocation::createdAt)
            .thenComparing(Allocation::id);
    Map<List<Object>, Allocation> winners =
        allocations.values().stream()
            .filter(Allocation::holdsSlot)
            .collect(Collectors.toMap(this::slotOf, each -> each, BinaryOperator.maxBy(rank)));
    return allocations.values().stream()
        .map(each ->
            !each.holdsSlot() || each.equals(winners.get(slotOf(each))) ? each : retired(each, now))
        .toList();
  }

  /** Nodes know no incoming role. Two that run in one slot were in a surge, which goes on. */
  private void resumeSurges() {
    Map<List<Object>, List<Allocation>> bySlot =
        running.stream()
            .map(id -> Objects.requireNonNull(allocations.get(id)))
            .filter(each ->
                each.holdsSlot() && each.live() && each.intent().role() == Intent.Role.REGULAR)
            .sorted(Comparator.comparing(Allocation::createdAt).thenComparing(Allocation::id))
            .collect(Collectors.groupingBy(this::slotOf));
    for (List<Allocation> together : bySlot.values()) {
      if (together.size() > 1) {
        Allocation newest = together.getLast();
        Intent intent = newest.intent();
        Reason turn =
            Objects.requireNonNullElse(intent.upkeep().turn(), Reason.of(Reason.Kind.RECOVERED));
        allocations.put(
            newest.id(),
            newest.withIntent(
                intent.withRole(Intent.Role.INCOMING).withUpkeep(intent.upkeep().withTurn(turn))));
      }
    }
  }

  static Allocation retired(Allocation allocation, Instant now) {
    Intent intent = allocation.intent().withHoldsSlot(false);
    return allocation.withIntent(
        intent.desired() == Intent.Desired.STOP
            ? intent
            : intent
                .withDesired(Intent.Desired.STOP)
                .after(Intent.Event.Kind.STOPPED, Reason.of(Reason.Kind.RECOVERED), now));
  }

  /** Its node had it and has removed it, which it does only long after its end. */
  static Allocation ended(Allocation allocation) {
    Report last = allocation.report();
    return last.status().ended()
        ? allocation
        : allocation.withReport(
            new Report(
                last.sequence() + 1,
                Report.Status.COMPLETE,
                last.appliedVersion(),
                Map.of(),
                Map.of()));
  }

  private Allocation absent(Allocation stored) {
    if (stored.report().sequence() == 0 || !stored.holdsResources()) {
      return stored;
    }
    return type.runsToCompletion() ? ended(stored) : retired(ended(stored), now);
  }

  private Allocation merged(Allocation stored, Offer offer, boolean follow) {
    Allocation offered = offer.allocation();
    Allocation merged =
        offered.report().sequence() > stored.report().sequence()
                && !stored.report().status().ended()
            ? stored.withReport(offered.report())
            : stored;
    Intent intent = stored.intent();
    if (!offer.wanted() && !type.runsToCompletion()) {
      return intent.desired() == Intent.Desired.RUN ? retired(merged, now) : merged;
    }
    if (intent.presence() == Intent.Presence.LOST && offer.running() && merged.holdsSlot()) {
      // It was given up while its node could not reach the servers, and nothing has replaced it.
      intent =
          intent
              .withDesired(Intent.Desired.RUN)
              .withPresence(Intent.Presence.PRESENT)
              .withVacancy(null);
    }
    if (follow && offer.version() > intent.version()) {
      intent = intent.withVersion(offer.version());
    }
    if (follow && offered.intent().role() == Intent.Role.REGULAR) {
      intent = intent.withRole(Intent.Role.REGULAR);
    }
    return merged.withIntent(intent.awaiting(List.of(), now));
  }

  private Health trial() {
    return type.runsToCompletion() ? Health.UNWATCHED : Health.pending(Health.Cause.STARTED, now);
  }

  /** So that work which has used up its attempts is not given more. */
  private List<Intent.Attempt> attemptsBefore(Allocation offered) {
    Allocation previous = offered.previous() == null ? null : allocations.get(offered.previous());
    if (previous == null || previous.report().status() != Report.Status.FAILED) {
      return List.of();
    }
    var attempt =
        new Intent.Attempt(offered.createdAt(), previous.id(), previous.node(), Duration.ZERO, "");
    return Stream.concat(previous.intent().reschedules().stream(), Stream.of(attempt)).toList();
  }

  private List<Object> slotOf(Allocation allocation) {
    return List.of(
        allocation.group(),
        allocation.intent().role(),
        type.runsOnEveryNode() ? allocation.node() : allocation.slot());
  }
}
