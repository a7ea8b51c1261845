package dev.steppe.core.plan;

import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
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

  private Planner(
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
    var planner = new Planner(state, command, fleet, context, outsideTags);
    return new PlanResult(planner.first, planner.plan());
  }

  private Plan plan() {
    record(new SimulatedDecision(command, first, context.now()));
    // What is already under way is no effect of a command that does nothing.
    boolean acts = makesVersion() || !first.actions().isEmpty();
    if (acts) {
      simulate();
    }
    Outcome last = simulation.last();
    Deployment deployment = last.state().deployment();
    boolean stalls =
        !last.unplaced().isEmpty() || (makesVersion() && deployment != null && deployment.active());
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
    Job shownOld = old == null ? null : SecretMasking.mask(old);
    Job shownNext = old == null ? SecretMasking.mask(next) : SecretMasking.mask(next, old);
    return new Plan(
        stalls ? Verdict.WOULD_NOT_COMPLETE : acts ? Verdict.CHANGES : Verdict.NO_CHANGE,
        shownOld,
        shownNext,
        JobDiff.between(old, next),
        groups,
        rollout,
        consul.effects(),
        warnings(groups, rollout, stalls && last.unplaced().isEmpty()),
        PeriodicSchedule.next(next, context.now()).orElse(null));
  }

  private void simulate() {
    long work = 0;
    boolean hurried = false;
    for (Optional<SimulatedDecision> decision = simulation.next();
        decision.isPresent();
        decision = simulation.next()) {
      Outcome outcome = decision.get().outcome();
      boolean waveTooMany = builder.waves() == MAX_WAVES && !outcome.actions().isEmpty();
      if (!hurried && (waveTooMany || work > MAX_WORK)) {
        hurried = true;
        builder.stopListing();
        simulation.hurry();
      }
      record(decision.get());
      work += outcome.state().allocations().size() + simulation.fleet().hosts().size();
    }
  }

  private void record(SimulatedDecision decision) {
    builder.record(decision);
    consul.record(decision.outcome());
  }

  private boolean makesVersion() {
    return before == null || before.current().number() != first.state().current().number();
  }

  private List<Warning> warnings(
      List<GroupPlan> groups, RolloutForecast rollout, boolean stallsWithRoom) {
    List<Warning> warnings = new ArrayList<>();
    if (before != null) {
      warnings.addAll(Warnings.about(before, command, first.state().current(), groups));
      Warnings.aboutUnservedNodes(before, simulation.fleet()).ifPresent(warnings::add);
    }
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
    return before == null || before.group(group).isEmpty() || after.group(group).isEmpty()
        ? List.of()
        : JobDiff.forGroup(before, after, group);
  }
}
