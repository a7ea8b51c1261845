package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.rollout.FollowFlags;
import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.client.JobHeader;
import dev.steppe.client.SteppeClient;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.plan.PlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import dev.steppe.wire.problem.ProblemView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Carries out saved plans, and knows one that has been carried out before. */
record PlanApplier(SteppeClient cluster, Screen screen, FollowFlags follow) {

  /** Checks them all first, then applies them in order, and stops at the first that fails. */
  List<ApplyResult> applyAll(List<SavedPlan> plans) {
    Map<JobKey, String> objections = objections(plans);
    List<ApplyResult> results = new ArrayList<>();
    for (SavedPlan plan : plans) {
      String objection = objections.get(plan.key());
      if (objection != null) {
        results.add(ApplyResult.untouched(plan, ApplyResult.Kind.REFUSED, objection));
      } else if (objections.isEmpty() && results.stream().allMatch(ApplyResult::succeeded)) {
        results.add(apply(plan));
      } else {
        results.add(ApplyResult.untouched(plan, ApplyResult.Kind.NOT_TRIED, ""));
      }
    }
    return results;
  }

  private Map<JobKey, String> objections(List<SavedPlan> plans) {
    Map<JobKey, String> objections = new HashMap<>();
    List<SavedPlan> holding = new ArrayList<>();
    for (SavedPlan plan : plans) {
      try {
        PlanResponse now =
            api(plan).jobs().plan(plan.id(), SavedPlan.planOf(plan.request())).value();
        now.notices().stream()
            .filter(notice -> notice.kind().equals("needs-approval"))
            .forEach(notice -> objections.put(plan.key(), notice.message()));
        holding.add(new SavedPlan(plan.request(), plan.file(), plan.cluster(), now, null));
      } catch (ApiException refusal) {
        if (refusal.isTransient()) {
          throw new ClientException("Nothing was applied. " + refusal.getMessage(), refusal);
        }
        if (inPlace(plan, refusal).isEmpty()) {
          objections.put(plan.key(), String.valueOf(refusal.getMessage()));
        }
      }
    }
    JointRoom.check(cluster, holding).stream()
        .filter(SavedPlan::isCrowdedOut)
        .forEach(
            plan -> objections.put(plan.key(), "It would find no room after the jobs before it."));
    return objections;
  }

  ApplyResult apply(SavedPlan plan) {
    boolean mayHaveChanged = true;
    try {
      JobWriteResponse written;
      try {
        written = api(plan).jobs().register(plan.request());
      } catch (ApiException refusal) {
        if (refusal.isTransient()) {
          throw refusal;
        }
        mayHaveChanged = false;
        return inPlace(plan, refusal)
            .map(now -> again(plan, now))
            .orElseGet(() ->
                ApplyResult.untouched(
                    plan, ApplyResult.Kind.REFUSED, String.valueOf(refusal.getMessage())));
      }
      mayHaveChanged = !written.noChanges();
      return followed(plan, written);
    } catch (ClientException e) {
      return new ApplyResult(
          plan, ApplyResult.Kind.UNKNOWN, mayHaveChanged, String.valueOf(e.getMessage()));
    }
  }

  private ApplyResult followed(SavedPlan plan, JobWriteResponse written) {
    boolean changed = !written.noChanges();
    int exitCode = follow.afterWrite(api(plan), screen, plan.id(), written);
    if (exitCode == 1 || (!changed && !written.deploymentId().isEmpty() && !isLive(plan))) {
      return failed(plan, changed);
    }
    ApplyResult.Kind kind =
        exitCode == 2
            ? ApplyResult.Kind.WAITING
            : !changed
                ? ApplyResult.Kind.UNCHANGED
                : follow.detaches() ? ApplyResult.Kind.SUBMITTED : ApplyResult.Kind.APPLIED;
    return new ApplyResult(plan, kind, changed, "");
  }

  /**
   * The job's plan now, if the saved one was refused only because the job already is as it says.
   */
  private Optional<PlanResponse> inPlace(SavedPlan plan, ApiException refusal) {
    if (refusal.isForbidden()) {
      return Optional.empty();
    }
    RegisterRequest saved = plan.request();
    var afresh =
        new PlanRequest(
            saved.job(), true, saved.preserveCounts(), saved.preserveResources(), false, 0, null);
    try {
      return Optional.of(api(plan).jobs().plan(plan.id(), afresh).value())
          .filter(now ->
              Objects.requireNonNull(now.diff()).type().equals("None")
                  && !now.verdict().equals("changes"));
    } catch (ApiException _) {
      // The first refusal says more.
      return Optional.empty();
    }
  }

  private ApplyResult again(SavedPlan plan, PlanResponse now) {
    screen.line("Job \"%s\" already is as planned, so nothing was applied.".formatted(plan.id()));
    if (!isLive(plan)) {
      return failed(plan, false);
    }
    if (now.failedTgAllocs() != null && deployment(plan).isEmpty()) {
      screen.line(Span.notable("Some of its instances wait for room."));
      return ApplyResult.untouched(plan, ApplyResult.Kind.WAITING, "");
    }
    return ApplyResult.untouched(plan, ApplyResult.Kind.ALREADY_APPLIED, "");
  }

  /** Whether the deployment of the job's present version, if it has one, succeeds. */
  private boolean isLive(SavedPlan plan) {
    return deployment(plan)
        .map(deployment -> follow.succeeds(api(plan), screen, deployment))
        .orElse(true);
  }

  private Optional<DeploymentView> deployment(SavedPlan plan) {
    long version = JobHeader.of(api(plan).jobs().info(plan.id()).get()).version();
    return api(plan)
        .jobs()
        .latestDeployment(plan.id())
        .find()
        .filter(deployment -> deployment.jobVersion() == version);
  }

  /** Gives the causes, but not what the tasks wrote: a report gets published. */
  private ApplyResult failed(SavedPlan plan, boolean changed) {
    String why =
        api(plan).jobs().deployments(plan.id()).get().stream()
            .filter(deployment -> Set.of("failed", "cancelled").contains(deployment.status()))
            .max(Comparator.comparingLong(DeploymentView::createIndex))
            .stream()
            .flatMap(ended ->
                Stream.concat(
                    Stream.of(ended.statusDescription()),
                    ended.causes().stream().map(ProblemView::cause)))
            .distinct()
            .collect(Collectors.joining("\n"));
    return new ApplyResult(plan, ApplyResult.Kind.FAILED, changed, why);
  }

  private SteppeClient api(SavedPlan plan) {
    return cluster.in(plan.namespace());
  }
}
