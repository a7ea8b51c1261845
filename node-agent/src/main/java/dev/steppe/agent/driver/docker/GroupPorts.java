package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.driver.ContainerSpec;
import dev.steppe.jobspec.driver.DockerConfig;
import dev.steppe.jobspec.job.Task;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Tells which of an allocation's ports lead into its group's network. */
public record GroupPorts(Supplier<Node> node, ImageOverride override) {

  /** A task that names a network of its own stays out, and publishes its own ports. */
  public List<Grant.BoundPort> of(AllocationHook.Subject subject) {
    List<Grant.BoundPort> ports = new ArrayList<>(subject.allocation().intent().grant().ports());
    Set<String> elsewhere = new HashSet<>(override.portsOfAgent(subject.group()));
    for (Task task : subject.group().tasks()) {
      containerOf(task, subject)
          .filter(config -> !config.networkMode().isEmpty())
          .ifPresent(config -> {
            elsewhere.addAll(config.ports());
            ports.removeIf(port -> port.task().equals(task.name()));
          });
    }
    ports.removeIf(port -> port.task().isEmpty() && elsewhere.contains(port.label()));
    return ports;
  }

  /** With its references filled in; empty for a task that is no container. */
  Optional<DockerConfig> containerOf(Task task, AllocationHook.Subject subject) {
    Environment environment =
        Environment.ofTask(
            subject.job(), subject.allocation(), node.get(), task, TaskFolders.isolatedVariables());
    return ContainerSpec.containerOf(ConfigInterpolation.of(task, environment));
  }
}
