package dev.steppe.core.simulation;

import static dev.steppe.core.simulation.Violation.Rule.STOPS_RESPECT_MAX_PARALLEL;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health.Cause;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent.Desired;
import dev.steppe.core.cluster.Intent.Event;
import dev.steppe.core.cluster.Intent.Presence;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.schedule.Action;
import dev.steppe.jobspec.job.Migrate;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * When a decision takes a serving instance out of service of its own accord, no more than {@code
 * max_parallel} of the group may be out for that same cause.
 */
final class Pace {

  private static final Set<Reason.Kind> UPDATES =
      Set.of(Reason.Kind.SPEC_CHANGED, Reason.Kind.NODE_UNFIT, Reason.Kind.REDEPLOYED);

  private final World world;
  private final Decision decision;
  private final JobState job;

  Pace(World world, Decision decision) {
    this.world = world;
    this.decision = decision;
    this.job = decision.outcome().state();
  }

  void check() {
    JobState before = decision.before();
    if (before == null || decision.outcome().actions().isEmpty()) {
      return;
    }
    Set<UUID> serving =
        before.allocations().stream()
            .filter(each -> each.healthy() && each.services().passingSince() != null)
            .filter(each -> world.node(each.node()).status() == Node.Status.READY)
            .map(Allocation::id)
            .collect(Collectors.toSet());
    for (Action action : decision.outcome().actions()) {
      takenOut(action).filter(out -> serving.contains(out.id())).ifPresent(o -> check(action, o));
    }
  }

  private static Optional<Allocation> takenOut(Action action) {
    return switch (action) {
      case Action.Replace replace -> Optional.of(replace.replaced());
      case Action.Stop stop -> Optional.of(stop.allocation());
      case Action.UpdateInPlace update ->
          Optional.of(update.allocation()).filter(_ -> update.gated());
      case Action.Place _, Action.Relabel _, Action.Promote _ -> Optional.empty();
    };
  }

  private void check(Action action, Allocation out) {
    TaskGroup group = job.current().job().group(out.group()).orElse(null);
    Reason.Kind why = action.reason().kind();
    if (group == null) {
      return;
    }
    Update update = group.update();
    Migrate migrate = group.migrate();
    if (UPDATES.contains(why) && !(action instanceof Action.Stop)) {
      if (update != null && update.maxParallel() > 0 && out.intent().role() == Role.REGULAR) {
        long inFlight = count(out, this::isBeingUpdated);
        Violation.unless(inFlight <= update.maxParallel(), STOPS_RESPECT_MAX_PARALLEL, action);
      }
    } else if (why == Reason.Kind.NODE_DRAINING && migrate != null && !anyDrainIsForced()) {
      long inFlight = count(out, Pace::isMigrating);
      Violation.unless(inFlight <= migrate.maxParallel(), STOPS_RESPECT_MAX_PARALLEL, action);
    }
  }

  private long count(Allocation like, Predicate<Allocation> test) {
    return job.allocations().stream()
        .filter(each -> each.holdsSlot() && each.group().equals(like.group()))
        .filter(each -> each.intent().role() == like.intent().role())
        .filter(test)
        .count();
  }

  private boolean isBeingUpdated(Allocation each) {
    Event last = each.intent().history().getLast();
    // A slot that was out of service already may be repaired at any time.
    boolean replaced =
        last.kind() == Event.Kind.PLACED
            && UPDATES.contains(last.reason().kind())
            && job.allocations().stream()
                .anyMatch(old -> old.id().equals(each.previous()) && !wasDown(old));
    return each.intent().version() == job.current().number()
        && each.intent().presence() == Presence.PRESENT
        && each.intent().health().verdict() != Verdict.HEALTHY
        && (replaced || each.intent().health().cause() == Cause.EDITED);
  }

  private static boolean wasDown(Allocation old) {
    return old.intent().vacancy() != null
        || (old.holdsResources() && old.services().passingSince() == null);
  }

  private static boolean isMigrating(Allocation each) {
    return each.intent().history().getLast().reason().kind() == Reason.Kind.NODE_DRAINING
        && (each.intent().desired() == Desired.STOP
            || each.intent().health().verdict() == Verdict.PENDING);
  }

  private boolean anyDrainIsForced() {
    return world.nodes().stream()
        .map(Node::drain)
        .anyMatch(d -> d != null && d.forceAt() != null && !d.forceAt().isAfter(world.now()));
  }
}
