package dev.steppe.api.service;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.service.ServiceStatus;
import dev.steppe.wire.service.ServiceStatus.ConsulWrite;
import dev.steppe.wire.service.ServiceStatus.InstanceStatus;
import dev.steppe.wire.service.ServiceSummary;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Reads services of both providers: their instances, health, tags and writes to Consul. */
@Component
public class ServiceDirectory {
  private final ServiceInstances instances;
  private final InstanceStatuses statuses;
  private final WriteLog log;

  ServiceDirectory(ServiceInstances instances, InstanceStatuses statuses, WriteLog log) {
    this.instances = instances;
    this.statuses = statuses;
    this.log = log;
  }

  /** Those that the caller may read. The namespace {@code *} means all of them. */
  public List<InstanceStatus> inNamespace(Caller caller, String namespace) {
    return statuses.of(
        caller.visible(
            instances.inNamespace(namespace), Capability.READ_JOB, row -> row.job().namespace()));
  }

  public List<InstanceStatus> ofJob(JobKey job) {
    return statuses.of(instances.ofJob(job));
  }

  public List<InstanceStatus> ofAllocation(UUID allocation) {
    return statuses.of(instances.ofAllocations(List.of(allocation)));
  }

  /** One service, with its latest writes. */
  public ServiceStatus status(String namespace, String name, int writes) {
    List<InstanceStatus> found = statuses.of(instances.named(namespace, name));
    List<ConsulWrite> written = log.about(namespace, name, Math.max(1, writes));
    if (found.isEmpty() && written.isEmpty()) {
      throw Refusal.notFound("service");
    }
    return new ServiceStatus(name, found, written.stream().limit(writes).toList());
  }

  /** One summary for each name and provider, in that order. */
  public static List<ServiceSummary> summarize(List<InstanceStatus> instances) {
    return instances.stream()
        .collect(Collectors.groupingBy(instance -> List.of(instance.name(), instance.provider())))
        .values()
        .stream()
        .map(ServiceDirectory::summary)
        .sorted(Comparator.comparing(ServiceSummary::name).thenComparing(ServiceSummary::provider))
        .toList();
  }

  private static ServiceSummary summary(List<InstanceStatus> all) {
    return new ServiceSummary(
        all.getFirst().name(),
        all.getFirst().provider(),
        all.stream().map(InstanceStatus::jobId).distinct().sorted().toList(),
        all.size(),
        (int) all.stream().filter(one -> one.status().equals(InstanceStatuses.PASSING)).count(),
        (int)
            all.stream()
                .filter(one -> !one.errors().isEmpty() || !one.waiting().isEmpty())
                .count());
  }
}
