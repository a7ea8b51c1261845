package dev.steppe.ui.plan;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.plan.GroupPlan;
import dev.steppe.core.plan.Plan;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * What a change to nodes or to a variable would do to jobs, with the worst first.
 *
 * @param verdict as that of a {@link PlanSummary}
 * @param unlisted how many more jobs change, which the viewer may not read or for which there is no
 *     room
 */
public record JointPlan(String verdict, String headline, List<Part> jobs, int unlisted) {
  private static final int JOBS_SHOWN = 50;

  record Part(Link job, PlanSummary plan) {}

  /** {@code ifNone} is the headline where no job changes. */
  public static JointPlan of(Map<JobKey, Plan> plans, String ifNone) {
    Caller caller = Caller.current();
    List<Map.Entry<JobKey, Plan>> changing =
        plans.entrySet().stream()
            .filter(each -> each.getValue().verdict() != Plan.Verdict.NO_CHANGE)
            .toList();
    long stuck = plans.values().stream().filter(JointPlan::isStuck).count();
    long down = plans.values().stream().filter(JointPlan::goesDown).count();
    List<Part> shown =
        changing.stream()
            .filter(each -> caller.can(Capability.READ_JOB, each.getKey().namespace()))
            .sorted(
                Comparator.comparing((Map.Entry<JobKey, Plan> each) -> !goesDown(each.getValue()))
                    .thenComparing(each -> !isStuck(each.getValue()))
                    .thenComparing(each -> each.getKey().toString()))
            .limit(JOBS_SHOWN)
            .map(each -> new Part(Links.job(each.getKey()), PlanSummary.of(each.getValue())))
            .toList();
    String headline =
        "%d %s affected".formatted(changing.size(), changing.size() == 1 ? "job is" : "jobs are")
            + (down == 0 ? "" : ", and %d would go down".formatted(down))
            + (stuck == 0 ? "" : ", and %d would be left waiting".formatted(stuck));
    return changing.isEmpty()
        ? new JointPlan("none", ifNone, shown, 0)
        : new JointPlan(
            stuck + down > 0 ? "stuck" : "changes",
            headline,
            shown,
            changing.size() - shown.size());
  }

  private static boolean isStuck(Plan plan) {
    return plan.verdict() == Plan.Verdict.WOULD_NOT_COMPLETE;
  }

  private static boolean goesDown(Plan plan) {
    return plan.groups().stream()
        .map(GroupPlan::rollout)
        .anyMatch(rollout -> rollout.healthyBefore() > 0 && rollout.lowestHealthy() == 0);
  }
}
