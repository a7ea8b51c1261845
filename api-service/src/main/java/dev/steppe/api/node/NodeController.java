package dev.steppe.api.node;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.wire.node.DrainRequest;
import dev.steppe.wire.node.EligibilityRequest;
import dev.steppe.wire.node.NodeStub;
import dev.steppe.wire.node.NodeView;
import dev.steppe.wire.node.NodeWriteResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Nodes")
class NodeController {
  private final Nodes nodes;
  private final NodeOperations operations;
  private final BlockingReads reads;

  NodeController(Nodes nodes, NodeOperations operations, BlockingReads reads) {
    this.nodes = nodes;
    this.operations = operations;
    this.reads = reads;
  }

  @Operation(summary = "List nodes")
  @Allow(Who.NODE_READERS)
  @GetMapping("/v1/nodes")
  ResponseEntity<List<NodeStub>> listNodes(ListQuery query) {
    return reads.list(
        query.withoutFilter(),
        Topic.NODES,
        () ->
            nodes.list(query.prefix()).stream()
                .filter(node -> query.filter().matches(NodeViews.of(node)))
                .map(NodeViews::stub)
                .toList(),
        NodeStub::id);
  }

  @Operation(summary = "Read a node")
  @Allow(Who.NODE_READERS)
  @GetMapping("/v1/node/{id}")
  ResponseEntity<NodeView> getNode(@PathVariable UUID id, ReadQuery query) {
    return reads.answer(query, Topic.node(id), () -> NodeViews.of(nodes.get(id)));
  }

  @Operation(summary = "Start, change or end a node's drain")
  @Allow(Who.NODE_WRITERS)
  @WriteMapping("/v1/node/{id}/drain")
  ResponseEntity<NodeWriteResponse> drainNode(
      @PathVariable UUID id, @RequestBody DrainRequest request) {
    Map<String, String> meta = RequestFields.map(request.meta());
    DrainRequest.DrainSpec spec = request.drainSpec();
    return changedAt(
        spec == null
            ? operations.cancelDrain(id, request.markEligible(), meta)
            : operations.drain(
                id, Duration.ofNanos(spec.deadline()), spec.ignoreSystemJobs(), meta));
  }

  @Operation(summary = "Say whether a node takes new work")
  @Allow(Who.NODE_WRITERS)
  @WriteMapping("/v1/node/{id}/eligibility")
  ResponseEntity<NodeWriteResponse> setNodeEligibility(
      @PathVariable UUID id, @RequestBody EligibilityRequest request) {
    boolean eligible =
        switch (RequestFields.text(request.eligibility())) {
          case "eligible" -> true;
          case "ineligible" -> false;
          default -> throw Refusal.invalid("Eligibility must be \"eligible\" or \"ineligible\".");
        };
    return changedAt(operations.setEligible(id, eligible));
  }

  @Operation(summary = "Forget a node and void its secret; its allocations are lost and replaced")
  @Allow(Who.NODE_WRITERS)
  @WriteMapping("/v1/node/{id}/purge")
  ResponseEntity<NodeWriteResponse> purgeNode(@PathVariable UUID id) {
    return changedAt(operations.purge(id));
  }

  private static ResponseEntity<NodeWriteResponse> changedAt(long index) {
    return Responses.at(index, new NodeWriteResponse(index, index));
  }
}
