package dev.steppe.jobspec.connect;

import dev.steppe.jobspec.job.Check;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.ExposePath;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Adds what Connect needs to a job: each proxy's port and task, and a port and a path for each
 * exposed check. All are named from identity, so a resubmit or a check's timing never changes them.
 */
public final class ConnectExpansion {
  /** Followed by the service's name, the {@code kind} of a task that speaks Connect itself. */
  public static final String NATIVE_KIND = "connect-native:";

  private final TaskGroup group;
  private final Set<String> labels = new LinkedHashSet<>();
  private final List<Task> tasks;

  private ConnectExpansion(TaskGroup group) {
    this.group = group;
    tasks = new ArrayList<>(group.tasks());
  }

  /** The job that allocations run. One without Connect is returned as it is. */
  public static Job expand(Job job) {
    for (TaskGroup group : job.groups()) {
      if (group.services().stream().anyMatch(service -> service.connect() != null)) {
        job = job.withGroup(new ConnectExpansion(group).expanded());
      }
    }
    return job;
  }

  private TaskGroup expanded() {
    List<Service> services = new ArrayList<>();
    for (Service service : group.services()) {
      services.add(
          Sidecar.of(service).map(this::withSidecar).orElseGet(() -> withNativeTask(service)));
    }
    TaskGroup next = Copy.with(group, TaskGroup::services, services);
    return Copy.with(Copy.with(next, TaskGroup::tasks, tasks), TaskGroup::networks, networks());
  }

  private Service withSidecar(Sidecar sidecar) {
    labels.add(sidecar.portLabel());
    if (tasks.stream().noneMatch(task -> task.kind().equals(sidecar.taskKind()))) {
      tasks.add(sidecar.task(group));
    }
    Set<ExposePath> paths = new LinkedHashSet<>(sidecar.exposedPaths());
    List<Check> checks = new ArrayList<>();
    for (Check check : sidecar.service().checks()) {
      if (check.expose() && check.port().isEmpty()) {
        check = Copy.with(check, Check::port, sidecar.labelFor(check));
        labels.add(check.port());
      }
      if (check.expose()) {
        paths.add(sidecar.pathFor(check, group));
      }
      checks.add(check);
    }
    return sidecar.with(checks, List.copyOf(paths));
  }

  private Service withNativeTask(Service service) {
    if (service.connect() == null || !service.connect().nativeApp()) {
      return service;
    }
    String name =
        service.task().isEmpty() && group.tasks().size() == 1
            ? group.tasks().getFirst().name()
            : service.task();
    tasks.replaceAll(task ->
        task.name().equals(name)
            ? Copy.with(task, Task::kind, NATIVE_KIND + service.name())
            : task);
    return Copy.with(service, Service::task, name);
  }

  private List<Network> networks() {
    group.ports().forEach(port -> labels.remove(port.label()));
    if (labels.isEmpty() || group.networks().isEmpty()) {
      return group.networks();
    }
    List<Network> networks = new ArrayList<>(group.networks());
    List<Port> ports = new ArrayList<>(networks.getFirst().ports());
    labels.forEach(label -> ports.add(Sidecar.dynamicPort(label)));
    networks.set(0, Copy.with(networks.getFirst(), Network::ports, ports));
    return networks;
  }
}
