package dev.steppe.core.service;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * An allocation's service instances. The job is always the expanded one, at the version that the
 * allocation is wanted at, so the servers and the node come to the same answer.
 */
public final class Services {
  private Services() {}

  /** Every instance that the allocation's group declares, in the order of their IDs. */
  public static List<ServiceInstance> of(UUID cluster, Job job, Allocation allocation, Node node) {
    TaskGroup group = job.group(allocation.group()).orElse(null);
    if (group == null || group.allServices().isEmpty()) {
      return List.of();
    }
    var resolver = new ServiceResolver(new ServiceIds(cluster), group, allocation, node);
    List<ServiceInstance> instances =
        new ArrayList<>(
            resolver.resolve(
                ServiceInstance.GROUP,
                group.services(),
                Environment.ofGroup(job, allocation, node),
                Map.of()));
    for (Task task : group.tasks()) {
      if (!task.services().isEmpty()) {
        Environment environment = Environment.ofTask(job, allocation, node, task);
        instances.addAll(
            resolver.resolve(
                task.name(),
                task.services(),
                environment,
                ServiceVariables.reported(allocation, task)));
      }
    }
    instances.sort(Comparator.comparing(ServiceInstance::id));
    return List.copyOf(instances);
  }

  /** The instances that should be registered now. */
  public static List<ServiceInstance> registered(
      UUID cluster, Job job, Allocation allocation, Node node) {
    return of(cluster, job, allocation, node).stream()
        .filter(instance -> isDue(instance, job, allocation, node))
        .toList();
  }

  /**
   * Whether an instance should be registered now. A task's is while the task runs. A group's is
   * while a main task runs and none is about to be stopped or restarted.
   */
  public static boolean isDue(ServiceInstance instance, Job job, Allocation allocation, Node node) {
    if (!mayServe(allocation)) {
      return false;
    }
    // Consul probes for itself; in our own catalog, nobody would notice a silent node's failure.
    boolean silent =
        node.status() == Node.Status.DOWN
            || allocation.intent().presence() != Intent.Presence.PRESENT;
    if (silent && !instance.inConsul()) {
      return false;
    }
    if (!instance.task().equals(ServiceInstance.GROUP)) {
      return phase(allocation, instance.task()) == Phase.RUNNING;
    }
    List<Phase> phases =
        job.group(allocation.group()).stream()
            .flatMap(group -> group.tasks().stream())
            .filter(Task::isMain)
            .map(task -> phase(allocation, task.name()))
            .toList();
    return phases.contains(Phase.RUNNING) && !phases.contains(Phase.STOPPING);
  }

  /** Whether any of the allocation's services can be registered, now or later. */
  public static boolean mayServe(Allocation allocation) {
    return allocation.live() && allocation.intent().presence() != Intent.Presence.LOST;
  }

  private static Phase phase(Allocation allocation, String task) {
    TaskState state = allocation.report().tasks().get(task);
    return state == null ? Phase.PENDING : state.phase();
  }
}
