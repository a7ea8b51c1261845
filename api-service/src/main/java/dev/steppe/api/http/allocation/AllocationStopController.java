package dev.steppe.api.http.allocation;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.http.query.Answers;
import dev.steppe.api.http.query.WriteMapping;
import dev.steppe.api.scheduling.Applied;
import dev.steppe.api.scheduling.JobOperations;
import dev.steppe.api.security.Allow;
import dev.steppe.api.security.In;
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
  private final JobOperations operations;

  AllocationStopController(Allocations allocations, JobOperations operations) {
    this.allocations = allocations;
    this.operations = operations;
  }

  @Operation(summary = "Stop an allocation, and have it replaced by one like it")
  @Allow(with = Capability.ALLOC_LIFECYCLE, in = In.ALLOCATION)
  @WriteMapping("/v1/allocation/{id}/stop")
  ResponseEntity<EvaluationResponse> stopAllocation(
      @PathVariable UUID id,
      @RequestParam(name = "no_shutdown_delay", defaultValue = "false") boolean noShutdownDelay) {
    Applied applied =
        operations.apply(
            allocations.get(id).allocation().job(),
            new Command.StopAllocation(id, noShutdownDelay));
    return Answers.at(
        applied.index(), new EvaluationResponse(applied.evaluation().toString(), applied.index()));
  }
}
