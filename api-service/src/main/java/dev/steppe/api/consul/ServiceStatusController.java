package dev.steppe.api.consul;

import static java.util.stream.Collectors.groupingBy;

import dev.steppe.api.http.query.Scope;
import dev.steppe.api.http.service.ServiceStatus;
import dev.steppe.api.http.service.ServiceStatus.ConsulWrite;
import dev.steppe.api.http.service.ServiceStatus.InstanceStatus;
import dev.steppe.api.http.service.ServiceSummary;
import dev.steppe.api.security.Allow;
import dev.steppe.api.security.Caller;
import dev.steppe.api.security.In;
import dev.steppe.api.store.Refusal;
import dev.steppe.core.acl.Capability;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Comparator;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Services")
class ServiceStatusController {
  private static final int MAX_WRITES = 1000;

  private final Instances instances;
  private final InstanceStatuses statuses;
  private final WriteLog log;

  ServiceStatusController(Instances instances, InstanceStatuses statuses, WriteLog log) {
    this.instances = instances;
    this.statuses = statuses;
    this.log = log;
  }

  @Allow(with = Capability.READ_JOB, in = In.LISTED)
  @GetMapping("/v1/steppe/services")
  @Operation(summary = "List the services of both providers, with how many instances pass")
  List<ServiceSummary> summarizeServices(Scope scope, Caller caller) {
    return statuses
        .of(
            caller.visible(
                instances.inNamespace(scope.listed()),
                Capability.READ_JOB,
                row -> row.job().namespace()))
        .stream()
        .collect(groupingBy(instance -> List.of(instance.name(), instance.provider())))
        .values()
        .stream()
        .map(ServiceStatusController::summary)
        .sorted(Comparator.comparing(ServiceSummary::name).thenComparing(ServiceSummary::provider))
        .toList();
  }

  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/steppe/service/{name}")
  @Operation(summary = "Read a service's instances, whose tags are whose, and the writes to Consul")
  ServiceStatus readServiceStatus(
      @PathVariable String name, @RequestParam(defaultValue = "20") int writes, Scope scope) {
    if (writes < 0 || writes > MAX_WRITES) {
      throw new Refusal(
          Refusal.Kind.INVALID, "Invalid writes: give a number from 0 to " + MAX_WRITES + ".");
    }
    List<InstanceStatus> found = statuses.of(instances.named(scope.namespace(), name));
    List<ConsulWrite> written = log.about(scope.namespace(), name, Math.max(1, writes));
    if (found.isEmpty() && written.isEmpty()) {
      throw Refusal.notFound("service");
    }
    return new ServiceStatus(name, found, written.stream().limit(writes).toList());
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
