package dev.steppe.api.task;

import static org.springframework.http.MediaType.APPLICATION_JSON_VALUE;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.core.acl.Capability;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.net.http.HttpRequest;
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
  private final NodeProxy proxy;

  StatsController(Allocations allocations, NodeProxy proxy) {
    this.allocations = allocations;
    this.proxy = proxy;
  }

  @Operation(summary = "Measure the CPU and memory that an allocation's tasks use")
  @Allow(with = Capability.READ_JOB, in = In.ALLOCATION)
  @GetMapping("/v1/client/allocation/{id}/stats")
  @ApiResponse(
      responseCode = "200",
      description = "What its tasks use now.",
      content =
          @Content(
              mediaType = APPLICATION_JSON_VALUE,
              schema = @Schema(implementation = NodeResponses.AllocResourceUsage.class)))
  void measureAllocation(@PathVariable UUID id, HttpServletResponse response)
      throws InterruptedException {
    UUID node = allocations.get(id).allocation().node();
    proxy.forward(
        node, "/v1/client/allocation/%s/stats".formatted(id), HttpRequest.newBuilder(), response);
  }

  @Operation(summary = "Measure the CPU, memory and disk in use on a node")
  @Allow(Who.NODE_READERS)
  @GetMapping("/v1/client/stats")
  @ApiResponse(
      responseCode = "200",
      description = "What is in use now.",
      content =
          @Content(
              mediaType = APPLICATION_JSON_VALUE,
              schema = @Schema(implementation = NodeResponses.HostStats.class)))
  void measureNode(@RequestParam("node_id") UUID node, HttpServletResponse response)
      throws InterruptedException {
    proxy.forward(node, "/v1/client/stats", HttpRequest.newBuilder(), response);
  }
}
