package dev.steppe.api.http.job;

import dev.steppe.api.http.query.Bodies;
import dev.steppe.api.http.query.Scope;
import dev.steppe.api.http.query.WriteMapping;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.scheduling.Applied;
import dev.steppe.api.scheduling.JobOperations;
import dev.steppe.api.scheduling.JobSubmit;
import dev.steppe.api.security.Allow;
import dev.steppe.api.security.Caller;
import dev.steppe.api.security.In;
import dev.steppe.api.store.Refusal;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.schedule.Command;
import dev.steppe.wire.job.EvaluateRequest;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.job.RevertRequest;
import dev.steppe.wire.job.ScaleRequest;
import dev.steppe.wire.job.StabilityRequest;
import dev.steppe.wire.job.Submission;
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
  private final JobOperations operations;

  private final Jobs jobs;
  private final JobChecker checker;

  JobWriteController(JobOperations operations, Jobs jobs, JobChecker checker) {
    this.checker = checker;
    this.jobs = jobs;
    this.operations = operations;
  }

  @Operation(summary = "Run a job; one that means the same as the current version changes nothing")
  @Allow(with = Capability.SUBMIT_JOB, in = In.BODY)
  @WriteMapping("/v1/jobs")
  ResponseEntity<JobWriteResponse> registerJob(
      @RequestBody RegisterRequest request, Scope scope, Caller caller) {
    return register(checker.check(request.job(), scope), request, caller);
  }

  @Operation(summary = "Run a job that must have this ID")
  @Allow(with = Capability.SUBMIT_JOB, in = In.BODY)
  @WriteMapping("/v1/job/{id}")
  ResponseEntity<JobWriteResponse> updateJob(
      @PathVariable String id, @RequestBody RegisterRequest request, Scope scope, Caller caller) {
    return register(checker.check(request.job(), scope).named(id), request, caller);
  }

  @Operation(summary = "Stop a job, and with purge forget it")
  @Allow(with = Capability.SUBMIT_JOB)
  @DeleteMapping("/v1/job/{id}")
  ResponseEntity<JobWriteResponse> stopJob(
      @PathVariable String id,
      @RequestParam(defaultValue = "false") boolean purge,
      @RequestParam(name = "no_shutdown_delay", defaultValue = "false") boolean noShutdownDelay,
      @RequestParam(name = "eval_priority", defaultValue = "0") int evalPriority,
      Scope scope) {
    refuseEvalPriority(evalPriority);
    try {
      Applied applied = operations.stop(scope.job(id), new Command.Stop(noShutdownDelay), purge);
      return purge ? JobWrites.purged(applied) : JobWrites.answer(applied);
    } catch (Refusal e) {
      if (e.kind() != Refusal.Kind.NOT_FOUND) {
        throw e;
      }
      return JobWrites.absent();
    }
  }

  @Operation(summary = "Set the count of a group")
  @Allow(with = {Capability.SCALE_JOB, Capability.SUBMIT_JOB})
  @WriteMapping("/v1/job/{id}/scale")
  ResponseEntity<JobWriteResponse> scaleJob(
      @PathVariable String id, @RequestBody ScaleRequest request, Scope scope) {
    String group = Bodies.required(Bodies.map(request.target()).get("Group"), "Target.Group");
    var scale =
        new Command.Scale(
            group, Bodies.required(request.count(), "Count"), request.policyOverride());
    Long enforceIndex = request.jobModifyIndex() == 0 ? null : request.jobModifyIndex();
    return JobWrites.answer(
        operations.scale(
            scope.job(id),
            scale,
            enforceIndex,
            Bodies.text(request.message()),
            Bodies.map(request.meta())));
  }

  @Operation(summary = "Make an earlier version the newest")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/job/{id}/revert")
  ResponseEntity<JobWriteResponse> revertJob(
      @PathVariable String id, @RequestBody RevertRequest request, Scope scope, Caller caller) {
    long version = Bodies.required(request.jobVersion(), "JobVersion");
    caller.requireToRun(operations.version(jobs.get(scope.job(id)), version).job());
    return JobWrites.answer(
        operations.revert(scope.job(id), version, request.enforcePriorVersion()));
  }

  @Operation(summary = "Say whether a failed deployment may revert to a version")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/job/{id}/stable")
  ResponseEntity<JobWriteResponse> setJobStability(
      @PathVariable String id, @RequestBody StabilityRequest request, Scope scope) {
    return JobWrites.done(
        operations.markStable(scope.job(id), request.jobVersion(), request.stable()));
  }

  @Operation(summary = "Have the scheduler look at a job again")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/job/{id}/evaluate")
  ResponseEntity<JobWriteResponse> evaluateJob(
      @PathVariable String id,
      @RequestBody(required = false) @Nullable EvaluateRequest request,
      Scope scope) {
    boolean force =
        Optional.ofNullable(request)
            .map(EvaluateRequest::evalOptions)
            .filter(EvaluateRequest.EvalOptions::forceReschedule)
            .isPresent();
    return JobWrites.done(operations.apply(scope.job(id), new Command.Evaluate(force)));
  }

  @Operation(summary = "Replace every instance of an unchanged job in a health-gated rollout")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/steppe/job/{id}/redeploy")
  ResponseEntity<JobWriteResponse> redeployJob(@PathVariable String id, Scope scope) {
    return JobWrites.answer(operations.apply(scope.job(id), new Command.Redeploy()));
  }

  private ResponseEntity<JobWriteResponse> register(
      CheckedJob job, RegisterRequest request, Caller caller) {
    caller.requireToRun(job.file().job());
    refuseEvalPriority(request.evalPriority());
    String digest = Bodies.text(request.planDigest());
    var submit =
        new JobSubmit(
            job.command(request.preserveCounts(), request.preserveResources()),
            Optional.ofNullable(request.submission())
                .flatMap(JobWriteController::source)
                .orElse(null),
            request.enforceIndex() ? request.jobModifyIndex() : null,
            digest.isEmpty() ? null : digest);
    return JobWrites.registered(operations.submit(submit), job.warnings());
  }

  private static Optional<dev.steppe.api.job.Submission> source(Submission sent) {
    return Optional.of(Bodies.text(sent.source()))
        .filter(text -> !text.isEmpty())
        .map(text ->
            new dev.steppe.api.job.Submission(
                text,
                Bodies.text(sent.format()),
                Bodies.map(sent.variableFlags()),
                Bodies.text(sent.variables())));
  }

  private static void refuseEvalPriority(int priority) {
    if (priority != 0) {
      throw Bodies.invalid(
          "An evaluation priority is not supported: a request is decided at once, and instances wait for room at their job's priority.");
    }
  }
}
