package dev.steppe.jobspec.connect;

import dev.steppe.jobspec.job.Check;
import dev.steppe.jobspec.job.Constraint;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.ExposePath;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Takes out of a job what a Nomad server, or {@link ConnectExpansion}, put into it, so that a job
 * read back from either means the same as its file. The kind of a task is the evidence: a group
 * without one is left exactly as it is.
 */
public final class ConnectFolding {
  private static final Set<Constraint> INJECTED =
      Set.of(
          new Constraint("${attr.consul.version}", "semver", ">= 1.8.0"),
          new Constraint("${attr.consul.grpc}", ">", "0"));

  private final TaskGroup group;
  private final Set<Port> derivedPorts = new HashSet<>();
  private final List<Task> tasks;

  private ConnectFolding(TaskGroup group) {
    this.group = group;
    tasks = new ArrayList<>(group.tasks());
  }

  public static Job fold(Job job) {
    for (TaskGroup group : job.groups()) {
      if (group.tasks().stream().anyMatch(task -> task.kind().startsWith("connect-"))) {
        job = job.withGroup(new ConnectFolding(group).folded());
      }
    }
    return job;
  }

  private TaskGroup folded() {
    List<Service> services = new ArrayList<>();
    for (Service service : group.services()) {
      services.add(
          Sidecar.of(service)
              .map(this::withoutSidecar)
              .orElseGet(() -> withoutNativeTask(service)));
    }
    TaskGroup next = Copy.with(group, TaskGroup::services, services);
    next = Copy.with(next, TaskGroup::tasks, tasks);
    next = Copy.with(next, TaskGroup::constraints, stated(group.constraints()));
    return Copy.with(
        next,
        TaskGroup::networks,
        group.networks().stream().map(this::withoutDerivedPorts).toList());
  }

  private Service withoutSidecar(Sidecar sidecar) {
    // A proxy task that someone has edited by hand stays, and the expansion then adds none.
    Task derived = sidecar.task(group);
    tasks.removeIf(
        task -> Copy.with(task, Task::constraints, stated(task.constraints())).equals(derived));
    derivedPorts.add(Sidecar.dynamicPort(sidecar.defaultName()));

    Pattern generated = Pattern.compile(Pattern.quote(sidecar.checkLabelPrefix()) + "[0-9a-f]{6}");
    List<ExposePath> paths = new ArrayList<>(sidecar.exposedPaths());
    List<Check> checks = new ArrayList<>();
    for (Check check : sidecar.service().checks()) {
      if (check.expose()) {
        String path = sidecar.pathFor(check, group).path();
        String label = check.port();
        paths.removeIf(one -> one.path().equals(path) && one.listenerPort().equals(label));
        if (generated.matcher(label).matches()) {
          derivedPorts.add(Sidecar.dynamicPort(label));
          check = Copy.with(check, Check::port, "");
        }
      }
      checks.add(check);
    }
    return sidecar.with(checks, paths);
  }

  private Service withoutNativeTask(Service service) {
    String kind = ConnectExpansion.NATIVE_KIND + service.name();
    if (tasks.stream().noneMatch(task -> task.kind().equals(kind))) {
      return service;
    }
    tasks.replaceAll(task -> task.kind().equals(kind) ? Copy.with(task, Task::kind, "") : task);
    return group.tasks().size() == 1 ? Copy.with(service, Service::task, "") : service;
  }

  private Network withoutDerivedPorts(Network network) {
    return Copy.with(
        network,
        Network::ports,
        network.ports().stream().filter(port -> !derivedPorts.contains(port)).toList());
  }

  private static List<Constraint> stated(List<Constraint> constraints) {
    return constraints.stream().filter(constraint -> !isInjected(constraint)).toList();
  }

  private static boolean isInjected(Constraint constraint) {
    return INJECTED.contains(constraint)
        || (constraint.attribute().startsWith("${attr.plugins.cni.version.")
            && constraint.value().equals(">= 0.4.0"));
  }
}
