package dev.steppe.ui.node;

import dev.steppe.api.node.NodeOperations;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.scheduling.MaintenancePlans;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.plan.NodePlanner;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.plan.JointPlan;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/**
 * Shows the plan of draining some nodes together, or of a new deadline, and then carries it out.
 */
@Controller
class DrainController {
  record DrainPage(
      String title,
      List<Link> names,
      List<UUID> nodes,
      String deadline,
      boolean ignoreSystemJobs,
      boolean underWay,
      JointPlan plan) {}

  private final Nodes nodes;
  private final MaintenancePlans plans;
  private final NodeOperations operations;

  DrainController(Nodes nodes, MaintenancePlans plans, NodeOperations operations) {
    this.nodes = nodes;
    this.plans = plans;
    this.operations = operations;
  }

  @GetMapping("/ui/drain")
  ModelAndView plan(
      @RequestParam(defaultValue = "") List<UUID> node,
      @RequestParam String deadline,
      @RequestParam(defaultValue = "false") boolean ignoreSystemJobs) {
    Duration limit = checked(node, deadline);
    List<Node> chosen = find(node);
    requireAllOrNoneDraining(chosen);
    ActiveRequest.beginPlanning();
    var drain = new NodePlanner.Event.Drain(limit.isZero() ? null : limit, ignoreSystemJobs);
    return Pages.still(
        "drain",
        new DrainPage(
            title(chosen),
            chosen.stream().map(each -> Links.node(each.id(), each.profile().name())).toList(),
            node,
            deadline.strip(),
            ignoreSystemJobs,
            allDraining(chosen),
            JointPlan.of(plans.ofNodes(Set.copyOf(node), drain), "Nothing has to move")));
  }

  @PostMapping("/ui/drain")
  ModelAndView drain(
      @RequestParam(defaultValue = "") List<UUID> node,
      @RequestParam String deadline,
      @RequestParam(defaultValue = "false") boolean ignoreSystemJobs,
      @RequestParam(defaultValue = "false") boolean underWay) {
    Duration limit = checked(node, deadline);
    boolean asItWas = find(node).stream().allMatch(each -> (each.drain() != null) == underWay);
    if (!asItWas) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "Nothing was changed: a drain has begun, finished or been cancelled since this page was opened.");
    }
    operations.drain(node, limit, ignoreSystemJobs, Map.of());
    return Pages.redirect(node.size() == 1 ? "/ui/nodes/" + node.getFirst() : "/ui/nodes");
  }

  /** Checks the request, and gives its deadline, which is zero for none. */
  private static Duration checked(List<UUID> nodes, String deadline) {
    Caller.current().require(Privilege.NODE_WRITE);
    if (nodes.isEmpty()) {
      throw Refusal.invalid("Choose the nodes to drain first.");
    }
    return deadline.isBlank()
        ? Duration.ZERO
        : Durations.parse(deadline.strip())
            .filter(Duration::isPositive)
            .orElseThrow(() ->
                Refusal.invalid(
                    "The deadline \"%s\" is not a duration such as 30m or 1h."
                        .formatted(deadline)));
  }

  private List<Node> find(List<UUID> ids) {
    return ids.stream().distinct().map(id -> nodes.get(id).node()).toList();
  }

  /** A drain that is under way would be given the new one's deadline unawares. */
  private static void requireAllOrNoneDraining(List<Node> chosen) {
    for (Node node : chosen) {
      if (node.drain() != null && !allDraining(chosen)) {
        throw Refusal.invalid(
            "\"%s\" is draining already. Leave it out, or choose only those that are."
                .formatted(node.profile().name()));
      }
    }
  }

  private static boolean allDraining(List<Node> chosen) {
    return chosen.stream().allMatch(node -> node.drain() != null);
  }

  private static String title(List<Node> chosen) {
    if (allDraining(chosen)) {
      return "Change the deadline";
    }
    return chosen.size() == 1 ? "Drain this node" : "Drain %d nodes".formatted(chosen.size());
  }
}
