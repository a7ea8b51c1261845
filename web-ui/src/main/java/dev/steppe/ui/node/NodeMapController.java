package dev.steppe.ui.node;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class NodeMapController {
  record MapPage(NodeMap map, NodeMap.Resource resource, String search, String job) {}

  private final Nodes nodes;
  private final Allocations allocations;

  NodeMapController(Nodes nodes, Allocations allocations) {
    this.nodes = nodes;
    this.allocations = allocations;
  }

  @GetMapping("/ui/map")
  ModelAndView map(
      @RequestParam(defaultValue = "MEMORY") NodeMap.Resource resource,
      @RequestParam(defaultValue = "") String search,
      @RequestParam(defaultValue = "") String holding) {
    Caller caller = Caller.current();
    caller.require(Privilege.NODE_READ);
    Map<UUID, List<Allocation>> held =
        allocations.current().stream()
            .map(StoredAllocation::allocation)
            .filter(Allocation::holdsResources)
            .collect(Collectors.groupingBy(Allocation::node));
    JobKey chosen = holding.isBlank() ? null : Links.parse(holding.strip());
    List<NodeMap.Load> loads =
        nodes.list("").stream()
            .map(StoredNode::node)
            .filter(node -> NodeLine.matches(node, search))
            .map(node ->
                NodeMap.Load.of(
                    node,
                    held.getOrDefault(node.id(), List.of()),
                    resource,
                    namespace -> caller.can(Capability.READ_JOB, namespace)))
            .filter(load -> chosen == null || load.jobs().containsKey(chosen))
            .toList();
    return Pages.live(
        "map", new MapPage(NodeMap.of(loads, resource, chosen), resource, search, holding));
  }
}
