package dev.steppe.core.plan;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TurnWait;
import dev.steppe.core.periodic.PeriodicSchedule;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.plan.Plan.Verdict;
import dev.steppe.core.plan.RolloutSimulation.SimulatedDecision;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.schedule.Scheduler;
import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.text.Plurals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans a command by deciding it as a run would, and then simulating all that follows. */
public final class Planner {

  public static final int MAX_WAVES = 1_000;

  /** Each decision costs as much as the job has allocations and the fleet has nodes. */
  private static final long MAX_WORK = 2_500_000;

  private final @Nullable JobState before;
  private final Command command;
  private final DecisionContext context;
  private final Outcome first;
  private final RolloutSimulation simulation;
  private final ForecastBuilder builder;
  private final ConsulEffectsBuilder consul;
  private long work;
  private boolean hurried;
  private boolean mayHurry = true;
  private List<Eviction> evictions = List.of();

  Planner(
      @Nullable JobState before,
      Command command,
      Fleet fleet,
      DecisionContext context,
      Supplier<Map<UUID, Map<String, List<String>>>> outsideTags) {
    this.before = before;
    this.command = command;
    this.context = context;
    first = Scheduler.decide(before, command, fleet, context);
    simulation = new RolloutSimulation(first, fleet, context);
    builder = new ForecastBuilder(before, first.state(), fleet, context.now());
    consul = new ConsulEffectsBuilder(before, fleet, outsideTags);
    record(new SimulatedDecision(command, first, context.now()));
  }

  /**
   * Takes what {@link Scheduler#decide} takes, and refuses what it refuses.
   *
   * @param outsideTags the tags that others have added in Consul, by allocation and service name.
   *     Asked for once at most, and only if an instance or a service would go
   */
  public static PlanResult plan(
      @Nullable JobState state,
      Command command,
      Fleet fleet,
      DecisionContext context,
      Supplier<Map<UUID, Map<String, List<String>>>> outsideTags) {
    return new Planner(state, command, fleet, context, outsideTags).toTheEnd();
  }

  PlanResult toTheEnd() {
    // What is already under way is no effect of a command that does nothing.
    boolean acts =
        makesVersion() || !first.actions().isEmpty() || (asksForTurns(command) && first.changed());
    if (acts) {
      simulate();
    }
    List<TurnWait> stuck =
        acts ? state().memory().waits().stream().filter(this::isItsOwn).toList() : List.of();
    return new PlanResult(first, plan(acts, stuck));
  }

  /**
   * What follows if each allocation's node reports that these sources of its templates have
   * changed.
   */
  public static Plan planReconfiguration(
      JobState state, Map<UUID, List<String>> sources, Fleet fleet, DecisionContext context) {
    List<Allocation> told =
        state.allocations().stream()
            .map(each -> {
              Report.Restarts last = each.report().restarts();
              List<String> changed = sources.get(each.id());
              return changed == null
                  ? each
                  : each.withReport(
                      each.report()
                          .withRestarts(
                              new Report.Restarts(last.begun(), last.changes() + 1, changed)));
            })
            .toList();
    var planner =
        new Planner(
            state.withAllocations(told), new Command.Evaluate(false), fleet, context, Map::of);
    planner.simulation.withoutPromotions();
    planner.simulate();
    return planner.plan(
        !sources.isEmpty(),
        planner.simulation.last().state().memory().waits().stream()
            .filter(wait -> wait.reason().kind() == Reason.Kind.CONFIGURATION_CHANGED)
            .toList());
  }

  RolloutSimulation simulation() {
    return simulation;
  }

  /** The job as the last simulated decision left it. */
  JobState state() {
    return simulation.last().state();
  }

  Map<UUID, Eviction> evicted() {
    return builder.evicted();
  }

  /** A victim keeps its limits, since they decide who is evicted. */
  void neverHurry() {
    mayHurry = false;
  }

  boolean hasSteps() {
    return builder.waves() > 0;
  }

  private static boolean asksForTurns(Command command) {
    return command instanceof Command.Restart || command instanceof Command.Rebalance;
  }

  private boolean isItsOwn(TurnWait wait) {
    return switch (wait.reason().kind()) {
      case RESTART_REQUESTED, REBALANCED -> asksForTurns(command);
      case NODE_DRAINING, CONFIGURATION_CHANGED -> false;
      default -> makesVersion() && wait.stalled();
    };
  }

  /** Sums up what has been simulated, in which the {@code stuck} never got their turn. */
  Plan plan(boolean acts, List<TurnWait> stuck) {
    Outcome last = simulation.last();
    Deployment deployment = last.state().deployment();
    boolean stalls =
        !last.unplaced().isEmpty()
            || !stuck.isEmpty()
            || (makesVersion() && deployment != null && deployment.active());
    if (stalls) {
      builder
          .groups()
          .forEach(group -> simulation.remainingWork(group.name()).forEach(group::count));
    }
    Job old = before == null ? null : before.current().job();
    Job next = first.state().current().job();
    List<GroupPlan> groups =
        builder.groups().stream()
            .map(group -> group.plan(changes(old, next, group.name())))
            .toList();
    RolloutForecast rollout = builder.rollout();
    Job shownNext =
        old == null || old.equals(next) ? SecretMasking.mask(next) : SecretMasking.mask(next, old);
    Job shownOld = old == null ? null : old.equals(next) ? shownNext : SecretMasking.mask(old);
    return new Plan(
        stalls ? Verdict.WOULD_NOT_COMPLETE : acts ? Verdict.CHANGES : Verdict.NO_CHANGE,
        shownOld,
        shownNext,
        JobDiff.between(old, next),
        groups,
        rollout,
        consul.effects(),
        warnings(groups, rollout, stuck, stalls && last.unplaced().isEmpty() && stuck.isEmpty()),
        PeriodicSchedule.next(next, context.now()).orElse(null),
        evictions);
  }

  private void simulate() {
    var joint = new JointSimulation(simulation.fleet(), context);
    Optional<SimulatedDecision> next;
    do {
      joint.finishPreemptionsOf(this);
      next = simulation.next();
      next.ifPresent(this::follow);
    } while (next.isPresent());
    evictions = joint.evictions();
  }

  void follow(SimulatedDecision decision) {
    Outcome outcome = decision.outcome();
    boolean waveTooMany = builder.waves() == MAX_WAVES && !outcome.actions().isEmpty();
    if (mayHurry && !hurried && (waveTooMany || work > MAX_WORK)) {
      hurried = true;
      builder.stopListing();
      simulation.hurry();
    }
    record(decision);
    work += outcome.state().allocations().size() + simulation.fleet().hosts().size();
  }

  private void record(SimulatedDecision decision) {
    builder.record(decision);
    consul.record(decision.outcome());
  }

  private boolean makesVersion() {
    return before == null || before.current().number() != first.state().current().number();
  }

  private List<Warning> warnings(
      List<GroupPlan> groups,
      RolloutForecast rollout,
      List<TurnWait> stuck,
      boolean stallsWithRoom) {
    List<Warning> warnings = new ArrayList<>();
    if (before != null) {
      warnings.addAll(Warnings.about(before, command, first.state().current(), groups));
      Warnings.aboutUnservedNodes(before, simulation.fleet()).ifPresent(warnings::add);
    }
    warnings.addAll(UnresolvedReferences.in(simulation.last().state(), simulation.fleet()));
    Warnings.aboutSurge(builder.withoutSurge()).forEach(warnings::add);
    // A lack of room is a group's shortfall, which says more.
    stuck.stream()
        .filter(wait ->
            wait.obstacle() != TurnWait.Obstacle.ROOM
                || wait.reason().kind() == Reason.Kind.NODE_DRAINING)
        .forEach(wait -> warnings.add(new Warning(Warning.Kind.WOULD_STALL, wait.describe())));
    if (stallsWithRoom) {
      warnings.add(
          new Warning(
              Warning.Kind.WOULD_STALL,
              "The deployment would not finish: it waits for an instance that would not be healthy in time."));
    }
    if (rollout.stoppedSimulating()) {
      warnings.add(
          new Warning(
              Warning.Kind.STOPPED_SIMULATING,
              "Stopped simulating after %s. The totals are exact; the other figures cover only those waves."
                  .formatted(Plurals.count(rollout.waves().size(), "wave"))));
    }
    return warnings;
  }

  private static List<Change> changes(@Nullable Job before, Job after, String group) {
    return before == null
            || before.equals(after)
            || before.group(group).isEmpty()
            || after.group(group).isEmpty()
        ? List.of()
        : JobDiff.forGroup(before, after, group);
  }
}
