package dev.steppe.api.node;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.wire.node.NodePoolView;
import dev.steppe.wire.node.NodeStub;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@Allow(Who.NODE_READERS)
@RestController
@Tag(name = "Nodes")
class NodePoolController {
  private static final String ALL = "all";
  private static final Map<String, String> BUILT_IN =
      Map.of(ALL, "Every node in the cluster.", "default", "Nodes that name no pool.");

  private final Nodes nodes;
  private final BlockingReads reads;

  NodePoolController(Nodes nodes, BlockingReads reads) {
    this.nodes = nodes;
    this.reads = reads;
  }

  @Operation(summary = "List node pools")
  @GetMapping("/v1/node/pools")
  ResponseEntity<List<NodePoolView>> listNodePools(ListQuery query) {
    return reads.list(
        query,
        Topic.NODES,
        () -> pools().filter(pool -> pool.name().startsWith(query.prefix())).toList(),
        NodePoolView::name);
  }

  @Operation(summary = "Read a node pool")
  @GetMapping("/v1/node/pool/{name}")
  ResponseEntity<NodePoolView> getNodePool(@PathVariable String name, ReadQuery query) {
    return reads.answer(
        query,
        Topic.NODES,
        () ->
            pools()
                .filter(pool -> pool.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("node pool")));
  }

  @Operation(summary = "List the nodes of a pool")
  @GetMapping("/v1/node/pool/{name}/nodes")
  ResponseEntity<List<NodeStub>> listNodePoolNodes(@PathVariable String name, ListQuery query) {
    return reads.list(
        query,
        Topic.NODES,
        () ->
            nodes.list(query.prefix()).stream()
                .map(NodeViews::stub)
                .filter(node -> name.equals(ALL) || name.equals(node.nodePool()))
                .toList(),
        NodeStub::id);
  }

  private Stream<NodePoolView> pools() {
    return Stream.concat(
            BUILT_IN.keySet().stream(),
            nodes.list("").stream().map(stored -> stored.node().profile().pool()))
        .distinct()
        .map(name -> new NodePoolView(name, BUILT_IN.getOrDefault(name, "")));
  }
}
