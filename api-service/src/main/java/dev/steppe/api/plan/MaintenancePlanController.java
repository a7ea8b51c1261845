package dev.steppe.api.plan;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.api.scheduling.MaintenancePlans;
import dev.steppe.api.task.NodeMeta;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.plan.GroupPlan;
import dev.steppe.core.plan.NodePlanner;
import dev.steppe.core.plan.Plan;
import dev.steppe.wire.json.WireNames;
import dev.steppe.wire.node.DrainRequest;
import dev.steppe.wire.plan.MaintenancePlan;
import dev.steppe.wire.plan.MaintenancePlan.TaskEffectView;
import dev.steppe.wire.plan.NodePlanRequest;
import dev.steppe.wire.variable.VariableRequest;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Plans")
class MaintenancePlanController {
  private final MaintenancePlans plans;
  private final VariablePlans variables;
  private final NodeMeta meta;

  MaintenancePlanController(MaintenancePlans plans, VariablePlans variables, NodeMeta meta) {
    this.meta = meta;

    this.plans = plans;
    this.variables = variables;
  }

  @Operation(
      summary = "Say what draining some nodes together, losing them or editing their meta would do")
  @Allow(Who.NODE_READERS)
  @WriteMapping("/v1/steppe/nodes/plan")
  MaintenancePlan planNodes(@RequestBody NodePlanRequest request, Caller caller) {
    List<String> ids = RequestFields.required(request.nodeIds(), "NodeIDs");
    if (ids.isEmpty()
        || Stream.of(request.drainSpec() != null, request.lose(), request.meta() != null)
                .filter(given -> given)
                .count()
            != 1) {
      throw Refusal.invalid("The request needs NodeIDs, and either DrainSpec or Lose or Meta.");
    }
    ActiveRequest.beginPlanning();
    Set<UUID> nodes =
        ids.stream().map(MaintenancePlanController::nodeId).collect(Collectors.toSet());
    return view(plans.ofNodes(nodes, event(request, nodes, caller)), List.of(), caller);
  }

  private NodePlanner.Event event(NodePlanRequest request, Set<UUID> nodes, Caller caller) {
    Map<String, @Nullable String> edits = request.meta();
    if (edits != null) {
      nodes.forEach(node -> meta.check(node, edits, caller));
      return new NodePlanner.Event.MetaEdit(edits);
    }
    DrainRequest.DrainSpec drain = request.drainSpec();
    return drain == null
        ? new NodePlanner.Event.Loss()
        : new NodePlanner.Event.Drain(
            drain.deadline() == 0 ? null : Duration.ofNanos(Math.max(0, drain.deadline())),
            drain.ignoreSystemJobs());
  }

  @Operation(
      summary = "Say which tasks would restart or be signalled if a variable had these items")
  @Allow(Who.VARIABLE_USERS)
  @WriteMapping("/v1/steppe/var/plan")
  MaintenancePlan planVariable(
      @RequestParam String path,
      @RequestBody VariableRequest request,
      NamespaceScope scope,
      Caller caller) {
    VariablePlans.Effects effects =
        variables.of(caller, scope.namespace(), path, RequestFields.map(request.items()));
    return view(effects.restarting(), effects.tasks(), caller);
  }

  private static MaintenancePlan view(
      Map<JobKey, Plan> plans, List<TaskEffectView> tasks, Caller caller) {
    List<JobKey> shown =
        caller.visible(List.copyOf(plans.keySet()), Capability.READ_JOB, JobKey::namespace);
    Plan.Verdict verdict =
        plans.values().stream()
            .map(Plan::verdict)
            .max(Comparator.naturalOrder())
            .orElse(tasks.isEmpty() ? Plan.Verdict.NO_CHANGE : Plan.Verdict.CHANGES);
    long outages =
        plans.values().stream()
            .flatMap(plan -> plan.groups().stream())
            .map(GroupPlan::rollout)
            .filter(rollout -> rollout.healthyBefore() > 0 && rollout.lowestHealthy() == 0)
            .count();
    return new MaintenancePlan(
        WireNames.of(verdict),
        (int) outages,
        shown.stream()
            .map(job -> PlanViews.effect(job, Objects.requireNonNull(plans.get(job))))
            .toList(),
        tasks,
        plans.size() - shown.size());
  }

  private static UUID nodeId(String text) {
    try {
      return UUID.fromString(String.valueOf(text));
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid("NodeIDs must hold whole node IDs.");
    }
  }
}
