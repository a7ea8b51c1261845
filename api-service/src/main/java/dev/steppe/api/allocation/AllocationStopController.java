package dev.steppe.api.allocation;

import dev.steppe.api.job.CommandResult;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobCommands;
import dev.steppe.api.job.Preconditions;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.schedule.Command;
import dev.steppe.wire.evaluation.EvaluationResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Allocations")
class AllocationStopController {
  private final Allocations allocations;
  private final JobCommands commands;

  AllocationStopController(Allocations allocations, JobCommands commands) {
    this.allocations = allocations;
    this.commands = commands;
  }

  @Operation(summary = "Stop an allocation, and have it replaced by one like it")
  @Allow(with = Capability.ALLOC_LIFECYCLE, in = In.ALLOCATION)
  @WriteMapping("/v1/allocation/{id}/stop")
  ResponseEntity<EvaluationResponse> stopAllocation(
      @PathVariable UUID id,
      @RequestParam(name = "no_shutdown_delay", defaultValue = "false") boolean noShutdownDelay,
      Caller caller) {
    var stop = new JobCommand.Plain(new Command.StopAllocation(id, noShutdownDelay));
    CommandResult result =
        commands.execute(caller, allocations.jobOf(id), stop, Preconditions.NONE);
    return Responses.at(
        result.index(), new EvaluationResponse(result.evaluation().toString(), result.index()));
  }
}
