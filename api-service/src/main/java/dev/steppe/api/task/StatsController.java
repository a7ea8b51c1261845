package dev.steppe.api.task;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.core.acl.Capability;
import dev.steppe.wire.allocation.AllocResourceUsage;
import dev.steppe.wire.node.HostStats;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.UUID;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** What allocations and nodes use now, as their node measures it. */
@RestController
@Tag(name = "Tasks and files")
class StatsController {
  private final Allocations allocations;
  private final ResourceUsages usages;

  StatsController(Allocations allocations, ResourceUsages usages) {
    this.allocations = allocations;
    this.usages = usages;
  }

  @Operation(summary = "Measure the CPU and memory that an allocation's tasks use")
  @Allow(with = Capability.READ_JOB, in = In.ALLOCATION)
  @GetMapping("/v1/client/allocation/{id}/stats")
  AllocResourceUsage measureAllocation(@PathVariable UUID id) throws InterruptedException {
    return usages.of(allocations.get(id).allocation());
  }

  @Operation(summary = "Measure the CPU, memory and disk in use on a node")
  @Allow(Who.NODE_READERS)
  @GetMapping("/v1/client/stats")
  HostStats measureNode(@RequestParam("node_id") UUID node) throws InterruptedException {
    return usages.ofNode(node);
  }
}
