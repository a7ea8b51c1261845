package dev.steppe.core.service;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.environment.Environment;
import dev.steppe.core.environment.References;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a task's services need to know and only its node does: its folders, and what its templates
 * set. The node reports these, and no other variable.
 */
public final class ServiceVariables {
  private ServiceVariables() {}

  /** {@code running} is the environment that the task was started with. */
  public static Map<String, String> toReport(
      Job job, Allocation allocation, Node node, Task task, Environment running) {
    Environment onServer = Environment.ofTask(job, allocation, node, task);
    Map<String, String> values = new TreeMap<>();
    for (String name : References.inServicesOf(task)) {
      // An edit in place changes what the job says, and not what the task was started with.
      if (running.overrides(name) || isOpen(onServer, name)) {
        running.lookup(name).ifPresent(value -> values.put(name, value));
      }
    }
    return values;
  }

  /**
   * Whether an edit in place may have brought a reference for which the node has yet to give the
   * value.
   */
  public static boolean areAwaited(Job job, Allocation allocation, Node node) {
    Report report = allocation.report();
    if (!Services.mayServe(allocation)
        || node.status() != Node.Status.READY
        || report.status() != Report.Status.RUNNING
        || report.appliedVersion() >= allocation.intent().version()) {
      return false;
    }
    return job.group(allocation.group()).stream()
        .flatMap(group -> group.tasks().stream())
        .anyMatch(task ->
            References.inServicesOf(task).stream()
                .anyMatch(name ->
                    !reported(allocation, task).containsKey(name)
                        && isOpen(Environment.ofTask(job, allocation, node, task), name)));
  }

  /** With each reported value put back as its reference, since it may be a secret. */
  public static Allocation concealed(Allocation allocation) {
    Map<String, Map<String, String>> references = new TreeMap<>();
    allocation
        .report()
        .variables()
        .forEach((task, values) ->
            references.put(
                task,
                values.keySet().stream()
                    .collect(Collectors.toMap(name -> name, name -> "${" + name + "}"))));
    return references.isEmpty()
        ? allocation
        : allocation.withReport(Copy.with(allocation.report(), Report::variables, references));
  }

  static Map<String, String> reported(Allocation allocation, Task task) {
    return allocation.report().variables().getOrDefault(task.name(), Map.of());
  }

  private static boolean isOpen(Environment environment, String name) {
    return environment.lookup(name).filter(value -> !value.contains("${")).isEmpty();
  }
}
