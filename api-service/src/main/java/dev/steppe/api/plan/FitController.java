package dev.steppe.api.plan;

import dev.steppe.api.evaluation.PlacementFailureViews;
import dev.steppe.api.job.CheckedJob;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.api.scheduling.MaintenancePlans;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.plan.FitRequest;
import dev.steppe.wire.plan.JobFit;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Plans")
class FitController {
  private final MaintenancePlans plans;
  private final Namespaces namespaces;

  FitController(MaintenancePlans plans, Namespaces namespaces) {
    this.plans = plans;
    this.namespaces = namespaces;
  }

  @Operation(summary = "Say whether some jobs would all find room, beside what runs")
  @Allow(
      with = {Capability.PLAN_JOB, Capability.SUBMIT_JOB},
      in = In.BODY)
  @WriteMapping("/v1/steppe/jobs/fit")
  List<JobFit> fitJobs(@RequestBody FitRequest request, NamespaceScope scope, Caller caller) {
    ActiveRequest.beginPlanning();
    if (request.runs() == null) {
      List<Job> jobs =
          RequestFields.required(request.jobs(), "Jobs").stream()
              .map(document -> checked(document, scope, caller).job())
              .toList();
      return plans.ofNewJobs(jobs).stream().map(FitController::view).toList();
    }
    if (request.jobs() != null) {
      throw Refusal.invalid("Give Jobs or Runs, not both.");
    }
    List<Command.Submit> runs =
        request.runs().stream()
            .map(run ->
                checked(RequestFields.required(run, "Each of Runs").job(), scope, caller)
                    .command(run.preserveCounts(), run.preserveResources()))
            .toList();
    return plans.ofRuns(runs).stream().map(FitController::view).toList();
  }

  private CheckedJob checked(@Nullable JobDocument document, NamespaceScope scope, Caller caller) {
    CheckedJob job = CheckedJob.of(document, scope, namespaces);
    String namespace = job.key().namespace();
    if (!caller.can(Capability.PLAN_JOB, namespace)) {
      caller.require(Capability.SUBMIT_JOB, namespace);
      caller.require(Capability.READ_JOB, namespace);
    }
    return job;
  }

  private static JobFit view(Plan plan) {
    return new JobFit(
        plan.after().namespace(),
        plan.after().id(),
        false,
        Objects.requireNonNullElse(PlanViews.failures(plan), Map.of()));
  }

  private static JobFit view(Outcome outcome) {
    Job job = outcome.state().current().job();
    Map<String, PlacementMetrics> failures = new TreeMap<>();
    outcome
        .unplaced()
        .forEach((group, unplaced) ->
            failures.put(
                group, PlacementFailureViews.metrics(unplaced.failure(), unplaced.count())));
    return new JobFit(
        job.namespace(),
        job.id(),
        job.type().runsOnEveryNode() && failures.isEmpty() && outcome.allocations().isEmpty(),
        failures);
  }
}
