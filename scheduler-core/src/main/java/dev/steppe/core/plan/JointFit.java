package dev.steppe.core.plan;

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

/** Places new jobs one after another on one fleet, and evicts nothing. */
public final class JointFit {
  /** A system job has no choice of nodes, so it goes before those that have. */
  private static final Comparator<Job> ORDER =
      Comparator.comparing(Job::isParent)
          .thenComparing(job -> !job.type().runsOnEveryNode())
          .thenComparingInt(job -> -job.priority())
          .thenComparing(Job::namespace)
          .thenComparing(Job::id);

  private JointFit() {}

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
