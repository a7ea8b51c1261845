package dev.steppe.cli.client.plan;

import dev.steppe.client.SteppeClient;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.plan.FitRequest;
import dev.steppe.wire.plan.JobFit;
import dev.steppe.wire.plan.PlanResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds the jobs that have room alone, but not once the jobs before them have run. */
final class JointRoom {

  private JointRoom() {}

  /** The same plans, each saying whether it is crowded out. */
  static List<SavedPlan> check(SteppeClient api, List<SavedPlan> plans) {
    List<FitRequest.FitRun> runs =
        plans.stream()
            .filter(each -> !Objects.requireNonNull(each.plan()).verdict().equals("no-change"))
            .map(each ->
                new FitRequest.FitRun(
                    each.job(),
                    each.request().preserveCounts(),
                    each.request().preserveResources()))
            .toList();
    // A namespace in the request would win over those of the jobs.
    List<JobFit> fits =
        runs.size() < 2 ? List.of() : api.in("").jobs().fit(new FitRequest(null, runs));
    return plans.stream()
        .map(each ->
            new SavedPlan(
                each.request(), each.file(), each.cluster(), each.plan(), shortfalls(each, fits)))
        .toList();
  }

  private static Map<String, PlacementMetrics> shortfalls(SavedPlan job, List<JobFit> fits) {
    PlanResponse alone = Objects.requireNonNull(job.plan());
    // Together nothing is evicted, so that answer says nothing about a job that counts on it.
    boolean comparable =
        alone.failedTgAllocs() == null && alone.annotations().preemptedAllocs().isEmpty();
    return fits.stream()
        .filter(fit ->
            comparable && fit.namespace().equals(job.namespace()) && fit.jobId().equals(job.id()))
        .map(JobFit::failedTgAllocs)
        .findFirst()
        .orElse(Map.of());
  }
}
