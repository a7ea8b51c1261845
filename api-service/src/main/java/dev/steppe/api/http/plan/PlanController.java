package dev.steppe.api.http.plan;

import dev.steppe.api.http.job.CheckedJob;
import dev.steppe.api.http.job.JobChecker;
import dev.steppe.api.http.query.Bodies;
import dev.steppe.api.http.query.Scope;
import dev.steppe.api.http.query.WriteMapping;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.scheduling.JobOperations;
import dev.steppe.api.scheduling.Plans;
import dev.steppe.api.security.Allow;
import dev.steppe.api.security.Caller;
import dev.steppe.api.security.In;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.schedule.Command;
import dev.steppe.wire.plan.OperationPlanRequest;
import dev.steppe.wire.plan.PlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Plans")
class PlanController {
  private final Plans plans;
  private final Jobs jobs;
  private final JobOperations operations;
  private final JobChecker checker;

  PlanController(Plans plans, Jobs jobs, JobOperations operations, JobChecker checker) {
    this.checker = checker;
    this.plans = plans;
    this.jobs = jobs;
    this.operations = operations;
  }

  @Operation(summary = "Say what running a job would do, over the whole rollout")
  @Allow(with = Capability.SUBMIT_JOB, in = In.BODY)
  @WriteMapping("/v1/job/{id}/plan")
  PlanResponse planJob(
      @PathVariable String id, @RequestBody PlanRequest request, Scope scope, Caller caller) {
    CheckedJob job = checker.check(request.job(), scope).named(id);
    caller.requireToPlan(job.file().job());
    Plans.Reviewed reviewed =
        plans.plan(
            job.key(),
            job.command(request.preserveCounts(), request.preserveResources()),
            request.enforceIndex() ? request.jobModifyIndex() : null);
    return PlanViews.of(reviewed, reviewed.digest(), job.warnings(), request.diff());
  }

  @Operation(summary = "Say what a scale, stop, revert or redeploy would do")
  @Allow(with = {Capability.SUBMIT_JOB, Capability.SCALE_JOB})
  @WriteMapping("/v1/steppe/job/{id}/plan")
  PlanResponse planJobOperation(
      @PathVariable String id,
      @RequestBody OperationPlanRequest request,
      Scope scope,
      Caller caller) {
    caller.require(Capability.READ_JOB, scope.namespace());
    StoredJob job = jobs.get(scope.job(id));
    return PlanViews.of(plans.plan(job.key(), command(request, job), null), "", List.of(), true);
  }

  private Command command(OperationPlanRequest request, StoredJob job) {
    List<Command> commands = new ArrayList<>();
    Optional.ofNullable(request.scale())
        .ifPresent(scale ->
            commands.add(
                new Command.Scale(
                    Bodies.required(scale.group(), "Scale.Group"),
                    Bodies.required(scale.count(), "Scale.Count"),
                    scale.policyOverride())));
    Optional.ofNullable(request.stop())
        .ifPresent(stop -> commands.add(new Command.Stop(stop.noShutdownDelay())));
    Optional.ofNullable(request.revert())
        .ifPresent(revert ->
            commands.add(
                new Command.Revert(
                    operations.version(
                        job, Bodies.required(revert.jobVersion(), "Revert.JobVersion")))));
    Optional.ofNullable(request.redeploy()).ifPresent(_ -> commands.add(new Command.Redeploy()));
    if (commands.size() != 1) {
      throw Bodies.invalid("The request needs exactly one of Scale, Stop, Revert and Redeploy.");
    }
    return commands.getFirst();
  }
}
