package dev.steppe.api.deployment;

import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.schedule.Command;
import dev.steppe.wire.deployment.AllocationHealthRequest;
import dev.steppe.wire.deployment.DeploymentWriteResponse;
import dev.steppe.wire.deployment.PauseRequest;
import dev.steppe.wire.deployment.PromoteRequest;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Set;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@Allow(with = Capability.SUBMIT_JOB, in = In.DEPLOYMENT)
@RestController
@Tag(name = "Deployments")
class DeploymentWriteController {
  private final Deployments deployments;
  private final JobCommands commands;

  DeploymentWriteController(Deployments deployments, JobCommands commands) {
    this.deployments = deployments;
    this.commands = commands;
  }

  @Operation(summary = "Promote the canaries of all groups, or of those named")
  @WriteMapping("/v1/deployment/promote/{id}")
  ResponseEntity<DeploymentWriteResponse> promoteDeployment(
      @PathVariable UUID id, @RequestBody PromoteRequest request) {
    Set<String> groups = RequestFields.set(request.groups());
    if (!request.all() && groups.isEmpty()) {
      throw Refusal.invalid("Nothing to promote: set All, or name some Groups.");
    }
    return apply(id, new Command.Promote(id, request.all() ? Set.of() : groups));
  }

  @Operation(summary = "Pause or resume a deployment")
  @WriteMapping("/v1/deployment/pause/{id}")
  ResponseEntity<DeploymentWriteResponse> pauseDeployment(
      @PathVariable UUID id, @RequestBody PauseRequest request) {
    return apply(id, request.pause() ? new Command.Pause(id) : new Command.Resume(id));
  }

  @Operation(summary = "Fail a deployment, which reverts the job if it has auto_revert")
  @WriteMapping("/v1/deployment/fail/{id}")
  ResponseEntity<DeploymentWriteResponse> failDeployment(@PathVariable UUID id) {
    return apply(id, new Command.Fail(id));
  }

  @Operation(summary = "Declare allocations of a deployment healthy or unhealthy")
  @WriteMapping("/v1/deployment/allocation-health/{id}")
  ResponseEntity<DeploymentWriteResponse> setAllocationHealth(
      @PathVariable UUID id, @RequestBody AllocationHealthRequest request) {
    return apply(
        id,
        new Command.SetHealth(
            id,
            RequestFields.set(request.healthyAllocationIds()),
            RequestFields.set(request.unhealthyAllocationIds())));
  }

  private ResponseEntity<DeploymentWriteResponse> apply(UUID id, Command command) {
    CommandResult result =
        commands.execute(
            Caller.current(),
            deployments.jobOf(id),
            new JobCommand.Plain(command),
            Preconditions.NONE);
    Stored<Deployment> after = deployments.get(id);
    return Responses.at(
        result.index(),
        new DeploymentWriteResponse(
            result.evaluation().toString(),
            result.index(),
            after.modifyIndex(),
            after.value().revertedTo(),
            result.index()));
  }
}
