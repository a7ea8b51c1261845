package dev.steppe.api.plan;

import dev.steppe.api.job.CheckedJob;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.JobPlan;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.wire.plan.OperationPlanRequest;
import dev.steppe.wire.plan.PlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Plans")
class PlanController {
  private final JobCommands commands;
  private final Namespaces namespaces;

  PlanController(JobCommands commands, Namespaces namespaces) {
    this.namespaces = namespaces;
    this.commands = commands;
  }

  @Operation(summary = "Say what running a job would do, over the whole rollout")
  @Allow(
      with = {Capability.PLAN_JOB, Capability.SUBMIT_JOB},
      in = In.BODY)
  @WriteMapping("/v1/job/{id}/plan")
  PlanResponse planJob(
      @PathVariable String id,
      @RequestBody PlanRequest request,
      NamespaceScope scope,
      Caller caller) {
    ActiveRequest.beginPlanning();
    CheckedJob job = CheckedJob.of(request.job(), scope, namespaces).named(id);
    var submit =
        new JobCommand.Submit(
            job.command(request.preserveCounts(), request.preserveResources()), null);
    var preconditions =
        new Preconditions(request.enforceIndex() ? request.jobModifyIndex() : null, null, null)
            .withDigest(request.planDigest());
    JobPlan plan = commands.plan(caller, job.key(), submit, preconditions);
    return PlanViews.of(plan, job.warnings(), request.diff());
  }

  @Operation(
      summary = "Say what a scale, stop, revert, redeploy, dispatch, restart or rebalance would do")
  @Allow(
      with = {
        Capability.PLAN_JOB,
        Capability.SUBMIT_JOB,
        Capability.SCALE_JOB,
        Capability.DISPATCH_JOB,
        Capability.ALLOC_LIFECYCLE
      })
  @WriteMapping("/v1/steppe/job/{id}/plan")
  PlanResponse planJobOperation(
      @PathVariable String id,
      @RequestBody OperationPlanRequest request,
      NamespaceScope scope,
      Caller caller) {
    JobPlan plan =
        commands.plan(caller, scope.job(id), Operations.command(request), Preconditions.NONE);
    return PlanViews.of(plan, List.of(), true);
  }
}
