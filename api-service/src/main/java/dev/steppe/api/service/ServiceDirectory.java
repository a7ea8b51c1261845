package dev.steppe.api.service;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.wire.service.ServiceStatus;
import dev.steppe.wire.service.ServiceStatus.ConsulWrite;
import dev.steppe.wire.service.ServiceStatus.InstanceStatus;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Reads services of both providers: their instances, health, tags and writes to Consul. */
@Component
public class ServiceDirectory {
  private final ServiceInstances instances;
  private final InstanceStatuses statuses;
  private final WriteLog log;
  private final ServiceSummaries summaries;

  ServiceDirectory(
      ServiceInstances instances,
      InstanceStatuses statuses,
      WriteLog log,
      ServiceSummaries summaries) {
    this.summaries = summaries;
    this.instances = instances;
    this.statuses = statuses;
    this.log = log;
  }

  public List<InstanceStatus> ofAllocation(UUID allocation) {
    return statuses.of(instances.ofAllocations(List.of(allocation)));
  }

  /** One service, with its latest writes. */
  public ServiceStatus status(String namespace, String name, int writes) {
    List<InstanceStatus> found = statuses.of(instances.named(namespace, name));
    List<ConsulWrite> written = log.about(namespace, name, Math.max(1, writes));
    if (found.isEmpty()
        && written.isEmpty()
        && summaries.list(namespace).stream().noneMatch(known -> known.name().equals(name))) {
      throw Refusal.notFound("service");
    }
    return new ServiceStatus(name, found, written.stream().limit(writes).toList());
  }
}
