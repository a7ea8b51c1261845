package dev.steppe.api.job;

import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.schedule.Command;
import dev.steppe.wire.job.EvaluateRequest;
import dev.steppe.wire.job.JobRestartRequest;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.RebalanceRequest;
import dev.steppe.wire.job.RedeployRequest;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.job.RevertRequest;
import dev.steppe.wire.job.ScaleRequest;
import dev.steppe.wire.job.StabilityRequest;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Jobs")
class JobWriteController {
  private final JobCommands commands;
  private final Namespaces namespaces;
  private final ScaleEvents scaleEvents;

  JobWriteController(JobCommands commands, Namespaces namespaces, ScaleEvents scaleEvents) {
    this.scaleEvents = scaleEvents;
    this.namespaces = namespaces;
    this.commands = commands;
  }

  @Operation(summary = "Run a job; one that means the same as the current version changes nothing")
  @Allow(with = Capability.SUBMIT_JOB, in = In.BODY)
  @WriteMapping("/v1/jobs")
  ResponseEntity<JobWriteResponse> registerJob(
      @RequestBody RegisterRequest request, NamespaceScope scope, Caller caller) {
    return register(CheckedJob.of(request.job(), scope, namespaces), request, caller);
  }

  @Operation(summary = "Run a job that must have this ID")
  @Allow(with = Capability.SUBMIT_JOB, in = In.BODY)
  @WriteMapping("/v1/job/{id}")
  ResponseEntity<JobWriteResponse> updateJob(
      @PathVariable String id,
      @RequestBody RegisterRequest request,
      NamespaceScope scope,
      Caller caller) {
    return register(CheckedJob.of(request.job(), scope, namespaces).named(id), request, caller);
  }

  @Operation(summary = "Stop a job, and with purge forget it")
  @Allow(with = Capability.SUBMIT_JOB)
  @DeleteMapping("/v1/job/{id}")
  ResponseEntity<JobWriteResponse> stopJob(
      @PathVariable String id,
      @RequestParam(defaultValue = "false") boolean purge,
      @RequestParam(name = "no_shutdown_delay", defaultValue = "false") boolean noShutdownDelay,
      @RequestParam(name = "eval_priority", defaultValue = "0") int evalPriority,
      @RequestParam(name = "plan_digest", defaultValue = "") String planDigest,
      NamespaceScope scope,
      Caller caller) {
    refuseEvalPriority(evalPriority);
    try {
      CommandResult result =
          commands.execute(
              caller,
              scope.job(id),
              new JobCommand.Stop(noShutdownDelay, purge),
              Preconditions.NONE.withDigest(planDigest));
      return purge ? JobWriteResponses.purged(result) : JobWriteResponses.answer(result);
    } catch (Refusal e) {
      if (e.kind() != Refusal.Kind.NOT_FOUND || !planDigest.isEmpty()) {
        throw e;
      }
      return JobWriteResponses.absent();
    }
  }

  @Operation(summary = "Set the count of a group; with no Count, only record an event")
  @Allow(with = {Capability.SCALE_JOB, Capability.SUBMIT_JOB})
  @WriteMapping("/v1/job/{id}/scale")
  ResponseEntity<JobWriteResponse> scaleJob(
      @PathVariable String id,
      @RequestBody ScaleRequest request,
      NamespaceScope scope,
      Caller caller) {
    String group =
        RequestFields.required(RequestFields.map(request.target()).get("Group"), "Target.Group");
    Integer count = request.count();
    if (count == null) {
      return scaleEvents.note(scope.job(id), group, request);
    }
    RequestFields.refuse("With a Count, Error", request.error());
    var scale = new Command.Scale(group, count, request.policyOverride());
    var preconditions =
        new Preconditions(
                request.jobModifyIndex() == 0 ? null : request.jobModifyIndex(), null, null)
            .withDigest(request.planDigest());
    var command =
        new JobCommand.Scale(
            scale, RequestFields.text(request.message()), RequestFields.map(request.meta()));
    return JobWriteResponses.answer(
        commands.execute(caller, scope.job(id), command, preconditions));
  }

  @Operation(summary = "Make an earlier version the newest")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/job/{id}/revert")
  ResponseEntity<JobWriteResponse> revertJob(
      @PathVariable String id,
      @RequestBody RevertRequest request,
      NamespaceScope scope,
      Caller caller) {
    var revert = new JobCommand.Revert(RequestFields.required(request.jobVersion(), "JobVersion"));
    var preconditions =
        new Preconditions(null, request.enforcePriorVersion(), null)
            .withDigest(request.planDigest());
    return JobWriteResponses.answer(commands.execute(caller, scope.job(id), revert, preconditions));
  }

  @Operation(summary = "Say whether a failed deployment may revert to a version")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/job/{id}/stable")
  ResponseEntity<JobWriteResponse> setJobStability(
      @PathVariable String id,
      @RequestBody StabilityRequest request,
      NamespaceScope scope,
      Caller caller) {
    var mark = new JobCommand.MarkStable(request.jobVersion(), request.stable());
    return JobWriteResponses.done(
        commands.execute(caller, scope.job(id), mark, Preconditions.NONE));
  }

  @Operation(summary = "Have the scheduler look at a job again")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/job/{id}/evaluate")
  ResponseEntity<JobWriteResponse> evaluateJob(
      @PathVariable String id,
      @RequestBody(required = false) @Nullable EvaluateRequest request,
      NamespaceScope scope,
      Caller caller) {
    boolean force =
        Optional.ofNullable(request)
            .map(EvaluateRequest::evalOptions)
            .filter(EvaluateRequest.EvalOptions::forceReschedule)
            .isPresent();
    var evaluate = new JobCommand.Plain(new Command.Evaluate(force));
    return JobWriteResponses.done(
        commands.execute(caller, scope.job(id), evaluate, Preconditions.NONE));
  }

  @Operation(summary = "Replace every instance of an unchanged job in a health-gated rollout")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/steppe/job/{id}/redeploy")
  ResponseEntity<JobWriteResponse> redeployJob(
      @PathVariable String id,
      @RequestBody(required = false) @Nullable RedeployRequest request,
      NamespaceScope scope,
      Caller caller) {
    var redeploy = new JobCommand.Plain(new Command.Redeploy());
    return JobWriteResponses.answer(
        commands.execute(
            caller,
            scope.job(id),
            redeploy,
            Preconditions.NONE.withDigest(request == null ? null : request.planDigest())));
  }

  @Operation(summary = "Restart a job's running instances, each in its turn")
  @Allow(with = Capability.ALLOC_LIFECYCLE)
  @WriteMapping("/v1/steppe/job/{id}/restart")
  ResponseEntity<JobWriteResponse> restartJob(
      @PathVariable String id,
      @RequestBody JobRestartRequest request,
      NamespaceScope scope,
      Caller caller) {
    return JobWriteResponses.done(
        commands.execute(
            caller,
            scope.job(id),
            JobCommand.restart(request),
            Preconditions.NONE.withDigest(request.planDigest())));
  }

  @Operation(summary = "Move the fewest instances that restore a job's spreads and affinities")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/steppe/job/{id}/rebalance")
  ResponseEntity<JobWriteResponse> rebalanceJob(
      @PathVariable String id,
      @RequestBody RebalanceRequest request,
      NamespaceScope scope,
      Caller caller) {
    return JobWriteResponses.done(
        commands.execute(
            caller,
            scope.job(id),
            new JobCommand.Plain(new Command.Rebalance()),
            Preconditions.NONE.withDigest(request.planDigest())));
  }

  @Operation(summary = "Call off the restarts and moves that still wait for their turn")
  @Allow(with = {Capability.ALLOC_LIFECYCLE, Capability.SUBMIT_JOB})
  @DeleteMapping("/v1/steppe/job/{id}/turns")
  ResponseEntity<JobWriteResponse> cancelJobTurns(
      @PathVariable String id, NamespaceScope scope, Caller caller) {
    return JobWriteResponses.done(
        commands.execute(
            caller,
            scope.job(id),
            new JobCommand.Plain(new Command.CancelTurns()),
            Preconditions.NONE));
  }

  private ResponseEntity<JobWriteResponse> register(
      CheckedJob job, RegisterRequest request, Caller caller) {

    refuseEvalPriority(request.evalPriority());

    var submit =
        new JobCommand.Submit(
            job.command(request.preserveCounts(), request.preserveResources()),
            JobSource.of(request.submission()));
    var preconditions =
        new Preconditions(request.enforceIndex() ? request.jobModifyIndex() : null, null, null)
            .withDigest(request.planDigest());
    return JobWriteResponses.registered(
        commands.execute(caller, job.key(), submit, preconditions), job.warnings());
  }

  private static void refuseEvalPriority(int priority) {
    if (priority != 0) {
      throw Refusal.invalid(
          "An evaluation priority is not supported: a request is decided at once, and instances wait for room at their job's priority.");
    }
  }
}
