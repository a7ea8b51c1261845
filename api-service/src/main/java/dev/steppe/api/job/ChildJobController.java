package dev.steppe.api.job;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.periodic.Dispatch;
import dev.steppe.wire.job.DispatchRequest;
import dev.steppe.wire.job.DispatchResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Jobs")
class ChildJobController {
  private static final int MAX_TOKEN_LENGTH = 256;

  private final JobCommands commands;
  private final Jobs jobs;

  ChildJobController(JobCommands commands, Jobs jobs) {
    this.commands = commands;
    this.jobs = jobs;
  }

  @Operation(
      summary = "Launch a child of a parameterized job; a repeated token gives the same child")
  @Allow(with = Capability.DISPATCH_JOB)
  @WriteMapping("/v1/job/{id}/dispatch")
  ResponseEntity<DispatchResponse> dispatchJob(
      @PathVariable String id,
      @RequestParam(name = "idempotency_token", defaultValue = "") String token,
      @RequestBody DispatchRequest request,
      NamespaceScope scope,
      Caller caller) {
    if (token.length() > MAX_TOKEN_LENGTH) {
      throw Refusal.invalid(
          "An idempotency token has at most %d characters.".formatted(MAX_TOKEN_LENGTH));
    }
    var dispatch =
        new Dispatch(
            RequestFields.text(request.payload()),
            RequestFields.map(request.meta()),
            RequestFields.text(request.idPrefixTemplate()),
            request.priority());
    CommandResult result =
        commands.execute(
            caller,
            scope.job(id),
            new JobCommand.DispatchChild(dispatch, token),
            Preconditions.NONE.withDigest(request.planDigest()));
    if (result.newVersion()) {
      return launched(result);
    }
    StoredJob child = jobs.get(result.job());
    return Responses.at(
        child.modifyIndex(),
        new DispatchResponse(child.key().id(), "", 0, child.createIndex(), child.modifyIndex()));
  }

  @Operation(summary = "Launch a periodic job now")
  @Allow(with = {Capability.DISPATCH_JOB, Capability.SUBMIT_JOB})
  @WriteMapping("/v1/job/{id}/periodic/force")
  ResponseEntity<DispatchResponse> forcePeriodicLaunch(
      @PathVariable String id, NamespaceScope scope, Caller caller) {
    return launched(
        commands.execute(caller, scope.job(id), new JobCommand.ForceLaunch(), Preconditions.NONE));
  }

  private static ResponseEntity<DispatchResponse> launched(CommandResult result) {
    return Responses.at(
        result.index(),
        new DispatchResponse(
            result.job().id(),
            result.evaluation().toString(),
            result.index(),
            result.jobModifyIndex(),
            result.index()));
  }
}
