package dev.steppe.api.http.job;

import dev.steppe.api.http.query.Answers;
import dev.steppe.api.http.query.Bodies;
import dev.steppe.api.http.query.Scope;
import dev.steppe.api.http.query.WriteMapping;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.scheduling.Applied;
import dev.steppe.api.scheduling.ChildJobs;
import dev.steppe.api.security.Allow;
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

  private final ChildJobs children;

  ChildJobController(ChildJobs children) {
    this.children = children;
  }

  @Operation(
      summary = "Launch a child of a parameterized job; a repeated token gives the same child")
  @Allow(with = Capability.DISPATCH_JOB)
  @WriteMapping("/v1/job/{id}/dispatch")
  ResponseEntity<DispatchResponse> dispatchJob(
      @PathVariable String id,
      @RequestParam(name = "idempotency_token", defaultValue = "") String token,
      @RequestBody DispatchRequest request,
      Scope scope) {
    if (token.length() > MAX_TOKEN_LENGTH) {
      throw Bodies.invalid(
          "An idempotency token has at most %d characters.".formatted(MAX_TOKEN_LENGTH));
    }
    var dispatch =
        new Dispatch(
            Bodies.text(request.payload()),
            Bodies.map(request.meta()),
            Bodies.text(request.idPrefixTemplate()),
            request.priority());
    ChildJobs.Dispatched dispatched = children.dispatch(scope.job(id), dispatch, token);
    Applied applied = dispatched.applied();
    if (applied != null) {
      return launched(applied);
    }
    StoredJob child = dispatched.child();
    return Answers.at(
        child.modifyIndex(),
        new DispatchResponse(child.key().id(), "", 0, child.createIndex(), child.modifyIndex()));
  }

  @Operation(summary = "Launch a periodic job now")
  @Allow(with = {Capability.DISPATCH_JOB, Capability.SUBMIT_JOB})
  @WriteMapping("/v1/job/{id}/periodic/force")
  ResponseEntity<DispatchResponse> forcePeriodicLaunch(@PathVariable String id, Scope scope) {
    return launched(children.force(scope.job(id)));
  }

  private static ResponseEntity<DispatchResponse> launched(Applied applied) {
    return Answers.at(
        applied.index(),
        new DispatchResponse(
            applied.job().id(),
            applied.evaluation().toString(),
            applied.index(),
            applied.jobModifyIndex(),
            applied.index()));
  }
}
