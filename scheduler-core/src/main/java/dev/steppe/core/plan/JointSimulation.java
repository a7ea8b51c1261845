package dev.steppe.core.plan;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Preemption;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.plan.RolloutSimulation.SimulatedDecision;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.OtherJobs;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** Simulates several jobs on one fleet and one clock. A job that one of them preempts joins in. */
final class JointSimulation {
  /** Room goes by priority, so that is the order in which they decide. */
  private static final Comparator<JobState> BY_PRIORITY =
      Comparator.comparingInt((JobState job) -> -job.current().job().priority())
          .thenComparing(job -> job.key().toString());

  /** More evictions than this, of instances that the simulation itself has started, show a loop. */
  private static final int MOST_EVICTED_AGAIN = 200;

  private final DecisionContext outside;
  private final List<Planner> planners = new ArrayList<>();
  private final Map<JobKey, JobState> states = new HashMap<>();
  private final Set<UUID> victims = new HashSet<>();
  private Fleet fleet;
  private Instant now;

  JointSimulation(Fleet fleet, DecisionContext context) {
    this.outside = context;
    this.fleet = fleet;
    this.now = context.now();
  }

  Fleet fleet() {
    return fleet;
  }

  Instant now() {
    return now;
  }

  List<Planner> planners() {
    return planners;
  }

  void change(Node node) {
    fleet = fleet.with(node);
  }

  /** Takes in jobs that nobody has asked anything of, and so that are not promoted either. */
  List<Planner> join(Collection<JobState> jobs) {
    List<Planner> joined = new ArrayList<>();
    for (JobState job : jobs.stream().sorted(BY_PRIORITY).toList()) {
      var context =
          new DecisionContext(
              now,
              outside.watchingSince(),
              outside.ids(),
              outside.checkpoint(),
              others(),
              outside.quotas());
      joined.add(new Planner(job, new Command.Evaluate(false), fleet, context, Map::of));
      joined.getLast().simulation().withoutPromotions();
      catchUpWith(joined.getLast());
    }
    return joined;
  }

  /**
   * Goes on from where one job has got by itself, until no preemption is left that time would
   * settle.
   */
  void finishPreemptionsOf(Planner lead) {
    catchUpWith(lead);
    while (hasPreempted()) {
      boolean moved = true;
      while (moved) {
        moved = step(RolloutSimulation::nextWithoutWaiting);
        moved |= answerPreemptions();
      }
      Optional<Instant> next = wakeUp().filter(_ -> preemptions().findAny().isPresent());
      if (next.isEmpty()) {
        return;
      }
      advanceTo(next.get());
    }
  }

  /**
   * Lets victims hear what is asked of them, and preemptors of the room. Whether anything changed.
   */
  boolean answerPreemptions() {
    if (!hasPreempted()) {
      return false;
    }
    List<Preemption.Victim> named = preemptions().flatMap(each -> each.victims().stream()).toList();

    List<Planner> joined =
        join(
            named.stream()
                .map(Preemption.Victim::job)
                .distinct()
                .filter(job -> !states.containsKey(job))
                .flatMap(job -> outside.others().states().apply(job).stream())
                .toList());
    joined.forEach(Planner::neverHurry);
    return step(each -> each.evaluateAt(now).filter(decision -> decision.outcome().changed()))
        || !joined.isEmpty();
  }

  /** Whether any job took a decision. */
  boolean step(Function<RolloutSimulation, Optional<SimulatedDecision>> decide) {
    boolean any = false;
    for (Planner planner : planners) {
      RolloutSimulation simulation = planner.simulation();
      simulation.see(fleet, others());
      Optional<SimulatedDecision> decision = decide.apply(simulation);
      decision.ifPresent(planner::follow);
      fleet = simulation.fleet();
      note(planner.state());
      any |= decision.isPresent();
    }
    return any;
  }

  Optional<Instant> wakeUp() {
    return planners.stream()
        .flatMap(each -> each.simulation().wakeUp().stream())
        .min(Comparator.naturalOrder());
  }

  void advanceTo(Instant moment) {
    now = moment.isAfter(now) ? moment : now;
    step(each -> each.wakeUp().filter(at -> !at.isAfter(now)).flatMap(_ -> each.evaluateAt(now)));
  }

  /**
   * Those that made way for the simulated jobs, and not for any other that was preempting already.
   */
  List<Eviction> evictions() {
    return planners.stream()
        .flatMap(each -> each.evicted().entrySet().stream())
        .filter(each -> victims.contains(each.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private void catchUpWith(Planner planner) {
    if (note(planner.state())) {
      planners.add(planner);
      planners.sort(Comparator.comparing(Planner::state, BY_PRIORITY));
    }
    fleet = planner.simulation().fleet();
    now = planner.simulation().now().isAfter(now) ? planner.simulation().now() : now;
  }

  /** Whether the job is new here. A preemption may be met before anyone looks again. */
  private boolean note(JobState job) {
    job.memory()
        .preemptions()
        .forEach(each -> each.victims().forEach(victim -> victims.add(victim.allocation())));
    return states.put(job.key(), job) == null;
  }

  private boolean hasPreempted() {
    return !victims.isEmpty() || preemptions().findAny().isPresent();
  }

  private Stream<Preemption> preemptions() {
    return planners.stream().flatMap(each -> each.state().memory().preemptions().stream());
  }

  /** A loop is cut short by turning preemption off, which leaves the plan incomplete. */
  private OtherJobs others() {
    if (victims.size() > MOST_EVICTED_AGAIN
        && evictions().stream().filter(each -> each.allocation() == null).count()
            > MOST_EVICTED_AGAIN) {
      return OtherJobs.UNSEEN;
    }
    return outside.others().preempting().isEmpty()
        ? outside.others()
        : outside.others().with(states);
  }
}
