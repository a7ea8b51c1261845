package dev.steppe.agent.connect;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.hook.TaskControl;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.core.service.SidecarProxy;
import dev.steppe.jobspec.connect.Sidecar;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.Objects;
import java.util.Optional;

/** One run of the task that was injected for a service's sidecar. */
record ProxyTask(Launch launch, Sidecar sidecar, TaskControl control) {

  static Optional<Sidecar> sidecarOf(TaskGroup group, Task task) {
    return group.services().stream()
        .flatMap(service -> Sidecar.of(service).stream())
        .filter(sidecar -> sidecar.taskKind().equals(task.kind()))
        .findFirst();
  }

  /** The proxy's own service, as the job has it now. Its port is what no edit changes. */
  ServiceInstance registration() {
    String label = sidecar.portLabel();
    int port = launch.allocation().intent().grant().port(label).orElseThrow().value();
    return control.services().stream()
        .filter(instance -> instance.proxy() != null && instance.port() == port)
        .findFirst()
        .orElseThrow();
  }

  SidecarProxy settings() {
    return Objects.requireNonNull(registration().proxy());
  }
}
