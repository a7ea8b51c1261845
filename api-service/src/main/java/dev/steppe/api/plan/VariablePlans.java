package dev.steppe.api.plan;

import dev.steppe.api.acl.WorkloadRights;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.scheduling.MaintenancePlans;
import dev.steppe.api.variable.VariableRules;
import dev.steppe.api.variable.Variables;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.plan.VariableReaders;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.plan.MaintenancePlan.TaskEffectView;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plans what new items of a variable would do to the tasks whose templates read it. */
@Component
public class VariablePlans {
  public record Effects(Map<JobKey, Plan> restarting, List<TaskEffectView> tasks) {}

  private final MaintenancePlans plans;
  private final Variables variables;
  private final WorkloadRights rights;

  VariablePlans(MaintenancePlans plans, Variables variables, WorkloadRights rights) {
    this.plans = plans;
    this.variables = variables;
    this.rights = rights;
  }

  /** It shows whether a value is the present one, so it takes the right to read that. */
  public Effects of(Caller caller, String namespace, String path, Map<String, String> items) {
    caller.require(VariableCapability.READ, namespace, path);
    caller.require(Capability.READ_JOB, namespace);
    VariableRules.check(path, items);
    ActiveRequest.beginPlanning();
    Map<String, JsonNode> read = new HashMap<>();
    Function<String, JsonNode> stored =
        name ->
            read.computeIfAbsent(
                name,
                _ -> WireJson.client().valueToTree(variables.find(namespace, name).orElse(null)));
    ObjectNode next =
        stored.apply(path) instanceof ObjectNode present
            ? present.deepCopy()
            : WireJson.client().createObjectNode().put("Namespace", namespace).put("Path", path);
    next.set("Items", WireJson.client().valueToTree(items));

    List<MaintenancePlans.Reconfiguration> found =
        plans.ofVariable(
            namespace, path, new VariableReaders(path, next, stored, rights.in(namespace)));
    Map<JobKey, Plan> restarting = new LinkedHashMap<>();
    found.stream()
        .filter(each ->
            each.plan().verdict() != Plan.Verdict.NO_CHANGE
                && each.readers().stream().anyMatch(reader -> reader.effect().equals("restart")))
        .forEach(each -> restarting.put(each.job(), each.plan()));
    return new Effects(restarting, found.stream().flatMap(VariablePlans::taskEffects).toList());
  }

  private static Stream<TaskEffectView> taskEffects(MaintenancePlans.Reconfiguration change) {
    Map<TaskEffectView, Set<UUID>> alike = new LinkedHashMap<>();
    for (VariableReaders.Reader reader : change.readers()) {
      alike
          .computeIfAbsent(
              new TaskEffectView(
                  change.job().id(),
                  reader.allocation().group(),
                  reader.task(),
                  reader.effect(),
                  0,
                  reader.certain()),
              _ -> new HashSet<>())
          .add(reader.allocation().id());
    }
    return alike.entrySet().stream()
        .map(each -> Copy.with(each.getKey(), TaskEffectView::instances, each.getValue().size()));
  }
}
