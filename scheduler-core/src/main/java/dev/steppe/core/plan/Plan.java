package dev.steppe.core.plan;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.text.Plurals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a command will do, if new instances turn healthy and nothing else happens meanwhile. It is
 * safe to show: secrets are masked.
 *
 * @param before null for a new job
 * @param groups those of both jobs, by name
 * @param rollout all groups together
 * @param nextLaunch of a periodic job
 * @param evictions all that would make way for it, or for those that do
 */
public record Plan(
    Verdict verdict,
    @Nullable Job before,
    Job after,
    JobDiff diff,
    List<GroupPlan> groups,
    RolloutForecast rollout,
    List<ConsulEffect> consul,
    List<Warning> warnings,
    @Nullable Instant nextLaunch,
    List<Eviction> evictions) {

  /** The plan in one word. */
  public enum Verdict {
    NO_CHANGE,
    CHANGES,
    /** Some instance would find no node, even of an unchanged job, or the rollout would stall. */
    WOULD_NOT_COMPLETE
  }

  public Plan {
    groups = List.copyOf(groups);
    consul = List.copyOf(consul);
    warnings = List.copyOf(warnings);
    evictions = List.copyOf(evictions);
  }

  public GroupPlan group(String name) {
    return groups.stream().filter(group -> group.name().equals(name)).findFirst().orElseThrow();
  }

  public Totals totals() {
    return groups.stream().map(GroupPlan::totals).reduce(Totals.NONE, Totals::plus);
  }

  /**
   * With a warning for each job that it evicts from. Those that the reader may not see are only
   * counted.
   */
  public Plan shownTo(Predicate<String> readsNamespace) {
    List<Eviction> named =
        evictions.stream().filter(each -> readsNamespace.test(each.job().namespace())).toList();
    List<Warning> all = new ArrayList<>(warnings);
    named.stream()
        .collect(
            Collectors.groupingBy(
                Eviction::job,
                LinkedHashMap::new,
                Collectors.mapping(Eviction::describe, Collectors.toList())))
        .forEach((job, instances) ->
            all.add(
                new Warning(
                    Warning.Kind.EVICTS,
                    "Evicts %s of job \"%s\"%s: %s."
                        .formatted(
                            Plurals.count(instances.size(), "instance"),
                            job.id(),
                            job.namespace().equals(after.namespace())
                                ? ""
                                : " in namespace \"%s\"".formatted(job.namespace()),
                            String.join(", ", instances)))));
    if (named.size() < evictions.size()) {
      all.add(
          new Warning(
              Warning.Kind.EVICTS,
              "Evicts %s of jobs that you may not read."
                  .formatted(Plurals.count(evictions.size() - named.size(), "instance"))));
    }
    return new Plan(verdict, before, after, diff, groups, rollout, consul, all, nextLaunch, named);
  }
}
