package dev.steppe.ui.node;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.DrainWaits;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.node.NodeOperations;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.problem.ProblemSurvey;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Problem;
import dev.steppe.ui.allocation.AllocationLines;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.ProblemLine;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Nomad calls nodes "clients" in its addresses, so both names work. */
@Controller
class NodePagesController {
  record NodesPage(Listing<NodeLine> nodes, String search, String status, boolean mayDrain) {}

  private final Nodes nodes;
  private final Allocations allocations;
  private final AllocationLines lines;
  private final NodeOperations operations;
  private final DrainWaits waits;
  private final ProblemSurvey survey;
  private final Clock clock;

  NodePagesController(
      Nodes nodes,
      Allocations allocations,
      AllocationLines lines,
      NodeOperations operations,
      DrainWaits waits,
      ProblemSurvey survey,
      Clock clock) {
    this.survey = survey;
    this.waits = waits;
    this.nodes = nodes;
    this.allocations = allocations;
    this.lines = lines;
    this.operations = operations;
    this.clock = clock;
  }

  @GetMapping({"/ui/nodes", "/ui/clients"})
  ModelAndView list(
      @RequestParam(defaultValue = "") String search,
      @RequestParam(defaultValue = "") String status) {
    Caller.current().require(Privilege.NODE_READ);
    List<Node> all =
        nodes.list("").stream()
            .map(StoredNode::node)
            .filter(node ->
                NodeLine.matches(node, search)
                    && (status.isEmpty() || NodeLine.status(node).equals(status)))
            .sorted(
                Comparator.comparingInt(
                        (Node node) -> NodeLine.STATUSES.indexOf(NodeLine.status(node)))
                    .thenComparing(node -> node.profile().name()))
            .toList();
    return Pages.live(
        "nodes",
        new NodesPage(
            Listing.of(
                "nodes",
                all,
                shown -> {
                  var held =
                      allocations.holdingResourcesOn(shown.stream().map(Node::id).toList()).stream()
                          .map(StoredAllocation::allocation)
                          .collect(Collectors.groupingBy(Allocation::node));
                  return shown.stream()
                      .map(node -> NodeLine.of(node, held.getOrDefault(node.id(), List.of())))
                      .toList();
                }),
            search,
            status,
            Caller.current().can(Privilege.NODE_WRITE)));
  }

  @GetMapping({"/ui/nodes/{id}", "/ui/clients/{id}"})
  ModelAndView node(@PathVariable UUID id) {
    Caller caller = Caller.current();
    caller.require(Privilege.NODE_READ);
    StoredNode stored = nodes.get(id);
    List<StoredAllocation> held = allocations.holdingResourcesOn(List.of(id));
    List<Problem> problems = ProblemSurvey.visibleTo(caller, survey.ofNode(stored.node()));
    List<Allocation> all = held.stream().map(StoredAllocation::allocation).toList();
    return Pages.live(
        "node",
        new NodePage(
            NodeLine.of(stored.node(), all),
            stored.node().profile(),
            stored.node().eligible(),
            NodePage.DrainProgress.of(
                stored,
                () -> allocations.assigned(held),
                () -> allocations.endedOn(id),
                clock.instant()),
            ProblemLine.of(
                problems.stream()
                    .filter(problem ->
                        problem.instance() == null || problem.kind() == Problem.Kind.STALLED)
                    .toList()),
            waits.of(id, caller).stream().filter(wait -> !wait.stalled()).toList(),
            lines.onNode(id, held, problems),
            caller.can(Privilege.NODE_WRITE)));
  }

  @PostMapping("/ui/nodes/{id}/cancel-drain")
  ModelAndView cancelDrain(@PathVariable UUID id) {
    return change(id, () -> operations.cancelDrain(id, true, Map.of()));
  }

  @PostMapping("/ui/nodes/{id}/eligibility")
  ModelAndView setEligible(@PathVariable UUID id, @RequestParam boolean eligible) {
    return change(id, () -> operations.setEligible(id, eligible));
  }

  private static ModelAndView change(UUID id, Runnable change) {
    Caller.current().require(Privilege.NODE_WRITE);
    change.run();
    return Pages.redirect("/ui/nodes/" + id);
  }
}
