package dev.steppe.core.plan;

import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.OtherJobs;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.schedule.Scheduler;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Places jobs one after another on one fleet, and evicts nothing. */
public final class JointFit {
  /** A system job has no choice of nodes, so it goes before those that have. */
  private static final Comparator<Job> ORDER =
      Comparator.comparing(Job::isParent)
          .thenComparing(job -> !job.type().runsOnEveryNode())
          .thenComparingInt(job -> -job.priority())
          .thenComparing(Job::namespace)
          .thenComparing(Job::id);

  /** A job to run, with its state if it exists. */
  public record Run(@Nullable JobState state, Command.Submit command, DecisionContext context) {}

  private JointFit() {}

  /** Plans each whole rollout, in the room that those before it leave when they have ended. */
  public static List<Plan> inTurn(List<Run> runs, Fleet fleet) {
    List<Plan> plans = new ArrayList<>();
    Fleet left = fleet;
    for (Run run : runs) {
      DecisionContext alone = run.context().withOthers(OtherJobs.UNSEEN);
      var planner = new Planner(run.state(), run.command(), left, alone, Map::of);
      plans.add(planner.toTheEnd().plan());
      left = planner.simulation().fleet();
    }
    return plans;
  }

  /** For a periodic or parameterized job, one launch is placed beside all that keeps running. */
  public static List<Outcome> place(Collection<Job> jobs, Fleet fleet, DecisionContext context) {
    DecisionContext alone = context.withOthers(OtherJobs.UNSEEN);
    List<Outcome> outcomes = new ArrayList<>();
    Fleet filled = fleet;
    for (Job job : jobs.stream().sorted(ORDER).toList()) {
      Job launch = Copy.with(Copy.with(job, Job::periodic, null), Job::parameterized, null);
      Outcome outcome = Scheduler.decide(null, new Command.Submit(launch), filled, alone);
      filled = job.isParent() ? filled : filled.apply(outcome.allocations());
      outcomes.add(outcome);
    }
    return outcomes;
  }
}
