package dev.steppe.api.task;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.wire.node.NodeMetaView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Nodes")
class NodeMetaController {
  private final NodeMeta meta;

  NodeMetaController(NodeMeta meta) {
    this.meta = meta;
  }

  @Operation(summary = "Read a node's meta, and where each key comes from")
  @Allow(Who.NODE_READERS)
  @GetMapping("/v1/client/metadata")
  NodeMetaView getNodeMeta(@RequestParam(name = "node_id", required = false) @Nullable UUID node)
      throws InterruptedException {
    return meta.read(named(node));
  }

  @Operation(summary = "Set or unset keys of a node's meta")
  @Allow(Who.NODE_WRITERS)
  @WriteMapping("/v1/client/metadata")
  NodeMetaView applyNodeMeta(
      @RequestParam(name = "node_id", required = false) @Nullable UUID node,
      @RequestBody NodeMetaView.NodeMetaRequest request,
      Caller caller)
      throws InterruptedException {
    return meta.apply(
        named(node == null ? request.nodeId() : node),
        Objects.requireNonNullElse(request.meta(), Map.of()),
        caller);
  }

  private static UUID named(@Nullable UUID node) {
    if (node == null) {
      throw Refusal.invalid(
          "A server is no node. Name one with -node-id, which is the parameter node_id.");
    }
    return node;
  }
}
