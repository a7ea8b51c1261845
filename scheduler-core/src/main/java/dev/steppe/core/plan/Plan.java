package dev.steppe.core.plan;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command will do, if new instances turn healthy and nothing else happens meanwhile. It is
 * safe to show: secrets are masked.
 *
 * @param before null for a new job
 * @param groups those of both jobs, by name
 * @param rollout all groups together
 * @param nextLaunch of a periodic job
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
    @Nullable Instant nextLaunch) {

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
  }

  public GroupPlan group(String name) {
    return groups.stream().filter(group -> group.name().equals(name)).findFirst().orElseThrow();
  }

  public Totals totals() {
    return groups.stream().map(GroupPlan::totals).reduce(Totals.NONE, Totals::plus);
  }
}
