package dev.steppe.core.plan;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.environment.Environment;
import dev.steppe.core.environment.NodeVariables;
import dev.steppe.core.environment.References;
import dev.steppe.core.placement.Fleet;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Template;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Finds the references to ports, meta and nodes that would name nothing where the instances would
 * run.
 */
final class UnresolvedReferences {
  private UnresolvedReferences() {}

  static List<Warning> in(JobState after, Fleet fleet) {
    Job job = after.current().expanded();
    List<Warning> warnings = new ArrayList<>();
    for (TaskGroup group : job.groups()) {
      List<Allocation> instances =
          after.allocations().stream()
              .filter(each ->
                  each.holdsSlot()
                      && each.group().equals(group.name())
                      && each.intent().version() == after.current().number())
              .toList();
      var search = new Search(instances, fleet);
      search
          .unresolved(
              List.of(group.services(), group.networks()),
              (allocation, node) -> Environment.ofGroup(job, allocation, node))
          .forEach(what -> warnings.add(warning("Group", group.name(), what, false)));
      for (Task task : group.tasks()) {
        BiFunction<Allocation, Node, Environment> environment =
            (allocation, node) -> Environment.ofTask(job, allocation, node, task);
        search
            .unresolved(task.config(), environment)
            .forEach(what -> warnings.add(warning("Task", task.name(), what, true)));
        search
            .unresolved(
                List.of(
                    task.env(),
                    task.meta(),
                    task.services(),
                    task.templates(),
                    task.artifacts(),
                    task.volumeMounts()),
                environment)
            .forEach(what -> warnings.add(warning("Task", task.name(), what, false)));
        search
            .unreported(task, environment)
            .ifPresent(what -> warnings.add(warning("Task", task.name(), what, false)));
      }
    }
    return warnings;
  }

  private static Warning warning(String kind, String name, String what, boolean inConfig) {
    return new Warning(
        Warning.Kind.UNRESOLVED_REFERENCE,
        "%s \"%s\" refers to %s. %s"
            .formatted(
                kind,
                name,
                what,
                inConfig
                    ? "The task would not start."
                    : "The reference's own text would be used."));
  }

  private record Search(List<Allocation> instances, Fleet fleet) {
    Stream<String> unresolved(
        Object blocks, BiFunction<Allocation, Node, Environment> environment) {
      return References.reservedIn(blocks).stream()
          .flatMap(name -> lacking(name, environment).stream());
    }

    /** A template's variable in a service, on a node whose agent would not tell its value. */
    Optional<String> unreported(Task task, BiFunction<Allocation, Node, Environment> environment) {
      if (task.services().isEmpty() || task.templates().stream().noneMatch(Template::env)) {
        return Optional.empty();
      }
      return instances.stream()
          .flatMap(each ->
              fleet
                  .node(each.node())
                  .filter(node ->
                      !NodeFeatures.has(node.profile(), NodeFeatures.Ability.SERVICE_VARIABLES))
                  .stream()
                  .flatMap(node ->
                      References.inServicesOf(task).stream()
                          .filter(name -> environment.apply(each, node).lookup(name).isEmpty())
                          .map(name ->
                              "${%s} in a service, which the agent of node \"%s\" is too old to fill in"
                                  .formatted(name, node.profile().name()))))
          .findFirst();
    }

    private Optional<String> lacking(
        String name, BiFunction<Allocation, Node, Environment> environment) {
      if (References.isOfNode(name)) {
        return instances.stream()
            .flatMap(each -> fleet.node(each.node()).stream())
            .filter(node -> NodeVariables.lookup(node, name).isEmpty())
            .map(node -> node.profile().name())
            .min(Comparator.naturalOrder())
            .map(node -> "${%s}, which node \"%s\" does not have".formatted(name, node));
      }
      // All instances have the same ports and meta.
      return instances.stream()
          .findFirst()
          .flatMap(first -> fleet.node(first.node()).map(node -> environment.apply(first, node)))
          .filter(known -> known.lookup(name).isEmpty())
          .map(_ -> "${%s}, which nothing sets".formatted(name));
    }
  }
}
