package dev.steppe.core.plan;

import dev.steppe.core.cluster.RestartOptions;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.text.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What must still hold for a saved plan to be applied. It has no nodes, ports, IDs or times, so
 * that unrelated activity does not make a plan stale.
 *
 * @param job a digest of what the job would mean afterwards
 * @param priorIndex the job's modify index when it was planned, or 0 if it did not exist
 * @param completes whether every instance would find a node
 * @param evicted the instances of other jobs that would make way, or empty
 */
public record PlanBasis(
    String job,
    List<String> options,
    long priorIndex,
    Map<String, Totals> groups,
    boolean completes,
    String evicted) {

  public PlanBasis {
    options = List.copyOf(options);
    groups = Copy.sorted(groups);
    evicted = Objects.requireNonNullElse(evicted, "");
  }

  public static PlanBasis of(PlanResult planned, Command command, long priorIndex) {

    Map<String, Totals> groups = new TreeMap<>();
    planned.plan().groups().forEach(group -> groups.put(group.name(), group.totals()));
    return new PlanBasis(
        JobEquivalence.digest(asReviewed(planned.outcome().state().current().job(), priorIndex)),
        options(command),
        priorIndex,
        groups,
        planned.plan().verdict() != Plan.Verdict.WOULD_NOT_COMPLETE,
        planned.plan().evictions().stream()
            .map(each -> each.job().namespace() + "/" + each.name())
            .sorted()
            .collect(Collectors.joining("\n")));
  }

  /** This basis, with an option that the scheduler's command does not have. */
  public PlanBasis withOption(String option) {
    return Copy.with(
        this, PlanBasis::options, Stream.concat(options.stream(), Stream.of(option)).toList());
  }

  /** A child, dispatched or periodic, gets its ID only when it is launched. */
  private static Job asReviewed(Job job, long priorIndex) {
    return !job.parentId().isEmpty() && priorIndex == 0
        ? Copy.with(Copy.with(job, Job::id, job.parentId()), Job::name, job.parentId())
        : job;
  }

  /** What a fresh plan would do otherwise than this one, in sentences. */
  List<String> differences(PlanBasis fresh) {
    List<String> differences = new ArrayList<>();
    if (priorIndex != fresh.priorIndex) {
      differences.add(indexDifference(fresh.priorIndex));
    }
    if (!job.equals(fresh.job)) {
      differences.add("The job to be run is not the one that was planned.");
    }
    if (!options.equals(fresh.options)) {
      differences.add("The options were %s and are now %s.".formatted(options, fresh.options));
    }
    var names = new TreeSet<>(groups.keySet());
    names.addAll(fresh.groups.keySet());
    for (String name : names) {
      Totals planned = groups.getOrDefault(name, Totals.NONE);
      Totals now = fresh.groups.getOrDefault(name, Totals.NONE);
      if (!planned.equals(now)) {
        differences.add(
            "Group \"%s\" was planned as %s, and would now be %s."
                .formatted(name, planned.describe(), now.describe()));
      }
    }
    if (!evicted.equals(fresh.evicted)) {
      differences.add("The instances that it would evict are not those that were planned.");
    }
    if (completes != fresh.completes) {
      differences.add(
          completes
              ? "The rollout would have completed, and now would not."
              : "The rollout would not have completed, and now would.");
    }
    return differences;
  }

  private String indexDifference(long now) {
    if (priorIndex == 0 || now == 0) {
      return "The job was %s after it was planned.".formatted(now == 0 ? "purged" : "created");
    }
    return "The job changed after it was planned (index %d, now %d).".formatted(priorIndex, now);
  }

  private static List<String> options(Command command) {
    List<String> options = new ArrayList<>();
    if (command instanceof Command.Submit submit) {
      if (submit.preserveCounts()) {
        options.add("preserve-counts");
      }
      if (submit.preserveResources()) {
        options.add("preserve-resources");
      }
    }
    if (command instanceof Command.Stop stop && stop.noShutdownDelay()) {
      options.add("no-shutdown-delay");
    }
    if (command instanceof Command.Restart restart) {
      RestartOptions how = restart.options();
      options.add(
          "restart of groups %s and tasks %s, %d at a time with a pause of %s"
              .formatted(
                  restart.groups(),
                  how.tasks(),
                  how.batchSize(),
                  Durations.format(how.batchWait())));
      if (how.allTasks() || how.reschedule()) {
        options.add(how.allTasks() ? "all-tasks" : "reschedule");
      }
    }
    if (command instanceof Command.Rebalance) {
      options.add("rebalance");
    }
    return options;
  }
}
