package dev.steppe.api.task;

import dev.steppe.api.acl.WorkloadRights;
import dev.steppe.api.identity.WorkloadIdentities;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.scheduling.PlanCheck;
import dev.steppe.api.variable.Variables;
import dev.steppe.core.acl.Permissions;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.core.acl.WorkloadScope;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.placement.NodeFilter;
import dev.steppe.core.placement.NodeSnapshot;
import dev.steppe.core.plan.AwaitedSources;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.plan.Step;
import dev.steppe.core.plan.Warning;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.template.TemplateQuery;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.protocol.Rehearsal;
import dev.steppe.wire.variable.VariableView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.NullNode;

/**
 * Names the variables, Consul keys and logins to Vault that a plan's new tasks would wait for in
 * vain.
 */
@Component
class VainWaits implements PlanCheck {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final int MOST_KEYS = 50;

  /** A key that is read only if another exists is found a round later. */
  private static final int ROUNDS = 3;

  /** Nodes tell only whether a key exists. */
  private static final JsonNode SOME_VALUE = JsonMapper.shared().readTree("[{}]");

  private static final Set<Step.Kind> STARTS =
      Set.of(Step.Kind.PLACE, Step.Kind.CANARY, Step.Kind.REPLACE, Step.Kind.MIGRATE);

  private final Variables variables;
  private final WorkloadRights rights;
  private final WorkloadIdentities identities;
  private final NodeProxy proxy;

  VainWaits(
      Variables variables, WorkloadRights rights, WorkloadIdentities identities, NodeProxy proxy) {
    this.variables = variables;
    this.rights = rights;
    this.identities = identities;
    this.proxy = proxy;
  }

  @Override
  public List<Warning> warningsAbout(Plan plan, Fleet fleet) {
    Job job = plan.after();
    boolean launches =
        !job.stop()
            && job.parentId().isEmpty()
            && (job.periodic() != null || job.parameterized() != null);
    List<Warning> warnings = new ArrayList<>();
    for (TaskGroup group : job.groups()) {
      Set<String> targets =
          plan.group(group.name()).rollout().waves().stream()
              .flatMap(wave -> wave.steps().stream())
              .filter(step -> STARTS.contains(step.kind()))
              .map(Step::node)
              .collect(Collectors.toSet());
      List<Task> tasks =
          group.tasks().stream()
              .filter(task ->
                  !task.templates().isEmpty() || !task.secrets().isEmpty() || task.vault() != null)
              .toList();
      if (!tasks.isEmpty() && (launches || !targets.isEmpty())) {
        Predicate<Node> fits =
            launches
                ? NodeFilter.admitting(job, group)
                : node -> targets.contains(node.profile().name());
        var check =
            new GroupCheck(
                job,
                group.name(),
                fleet.hosts().stream()
                    .map(NodeSnapshot::node)
                    .filter(fits)
                    .filter(
                        node -> NodeFeatures.has(node.profile(), NodeFeatures.Ability.REHEARSALS))
                    .findFirst()
                    .orElse(null));
        tasks.forEach(task ->
            check
                .waitsOf(task)
                .forEach(what ->
                    warnings.add(
                        new Warning(
                            Warning.Kind.WOULD_WAIT,
                            "Task \"%s\" of group \"%s\" would wait for %s."
                                .formatted(task.name(), group.name(), what)))));
      }
    }
    return warnings;
  }

  /** One of the nodes that the group would run on answers for all of them. */
  private final class GroupCheck {
    private final Job job;
    private final String group;
    private final Map<TemplateQuery, String> keyObstacles = new HashMap<>();
    private final Map<Vault, String> loginObstacles = new HashMap<>();
    private @Nullable Node node;

    GroupCheck(Job job, String group, @Nullable Node node) {
      this.job = job;
      this.group = group;
      this.node = node;
    }

    List<String> waitsOf(Task task) {
      Permissions permissions = rights.of(WorkloadScope.of(job, group, task.name()));
      Predicate<String> readable =
          path -> permissions.allows(VariableCapability.READ, job.namespace(), path);
      Set<TemplateQuery> unknown = new LinkedHashSet<>();
      Set<TemplateQuery> missing;
      int round = 0;
      do {
        ActiveRequest.checkpoint();
        unknown.clear();
        missing =
            AwaitedSources.missing(job, group, task, query -> answer(query, readable, unknown));
      } while (round++ < ROUNDS && learn(unknown.stream().limit(MOST_KEYS).toList()));
      return Stream.concat(
              missing.stream()
                  .map(query ->
                      query.kind() == TemplateQuery.Kind.KEY
                          ? "the Consul key %s. %s"
                              .formatted(Names.quoted(query.name()), keyObstacles.get(query))
                          : "the variable %s, which %s"
                              .formatted(
                                  Names.quoted(query.name()),
                                  readable.test(query.name())
                                      ? "does not exist"
                                      : "is not its own, and which no policy that is bound to it lets it read")),
              Stream.ofNullable(task.vault())
                  .map(vault -> loginObstacles.computeIfAbsent(vault, this::obstacleTo))
                  .filter(obstacle -> !obstacle.isEmpty())
                  .map(obstacle -> "a login to Vault. " + obstacle))
          .map(sentence -> sentence.replaceFirst("\\.$", ""))
          .toList();
    }

    private Optional<JsonNode> answer(
        TemplateQuery query, Predicate<String> readable, Set<TemplateQuery> unknown) {
      if (query.kind() == TemplateQuery.Kind.VARIABLE) {
        // Without its items: a template could choose its warnings by them, and so spell them out.

        return Optional.of(
            WireJson.client()
                .valueToTree(
                    readable.test(query.name())
                        ? variables
                            .find(job.namespace(), query.name())
                            .map(_ ->
                                VariableView.absent(job.namespace(), query.name())
                                    .withItems(Map.of()))
                            .orElse(null)
                        : null));
      }
      if (query.kind() == TemplateQuery.Kind.KEY && !keyObstacles.containsKey(query)) {
        unknown.add(query);
      }
      return Optional.ofNullable(keyObstacles.get(query))
          .map(obstacle -> obstacle.isEmpty() ? SOME_VALUE : NullNode.getInstance());
    }

    /** Whether there is anything new to render with. */
    private boolean learn(List<TemplateQuery> keys) {
      List<String> found =
          keys.isEmpty()
              ? List.of()
              : ask(new Rehearsal(keys, List.of(), ""))
                  .map(Rehearsal.Obstacles::keys)
                  .orElse(List.of());
      for (int i = 0; i < Math.min(keys.size(), found.size()); i++) {
        keyObstacles.put(keys.get(i), found.get(i));
      }
      return !found.isEmpty();
    }

    private String obstacleTo(Vault vault) {
      try {
        return ask(new Rehearsal(List.of(), List.of(vault), identities.expired()))
            .flatMap(found -> found.logins().stream().findFirst())
            .orElse("");
      } catch (Refusal unableToSign) {
        return String.valueOf(unableToSign.getMessage());
      }
    }

    /** A node that does not answer says nothing about the job, and is not asked again. */
    private Optional<Rehearsal.Obstacles> ask(Rehearsal rehearsal) {
      Optional<Rehearsal.Obstacles> answer =
          Optional.ofNullable(node)
              .flatMap(asked ->
                  proxy.ask(
                      asked.id(), Rehearsal.ROUTE, rehearsal, Rehearsal.Obstacles.class, PATIENCE));
      if (answer.isEmpty()) {
        node = null;
      }
      return answer;
    }
  }
}
