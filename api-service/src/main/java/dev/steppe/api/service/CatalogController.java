package dev.steppe.api.service;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.wire.service.CheckResult;
import dev.steppe.wire.service.ServiceList;
import dev.steppe.wire.service.ServiceRegistration;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Nomad's routes for the services whose provider is {@code nomad}. */
@RestController
@Tag(name = "Services")
class CatalogController {
  private final BlockingReads reads;
  private final ServiceInstances instances;
  private final Allocations allocations;
  private final Jobs jobs;
  private final NomadCatalog catalog;

  CatalogController(
      BlockingReads reads,
      ServiceInstances instances,
      Allocations allocations,
      Jobs jobs,
      NomadCatalog catalog) {
    this.catalog = catalog;
    this.reads = reads;
    this.instances = instances;
    this.allocations = allocations;
    this.jobs = jobs;
  }

  @Allow(
      with = {Capability.READ_JOB, Capability.READ_SERVICES},
      in = In.LISTED)
  @GetMapping("/v1/services")
  @Operation(summary = "List the services whose provider is nomad")
  ResponseEntity<List<ServiceList>> listServices(ReadQuery query, Caller caller) {
    return reads.answer(
        query,
        ServiceInstances.CATALOG,
        () ->
            catalog.listing(query.scope().listed()).stream()
                .filter(list ->
                    caller.can(Capability.READ_JOB, list.namespace())
                        || caller.can(Capability.READ_SERVICES, list.namespace()))
                .toList());
  }

  @Allow(with = {Capability.READ_JOB, Capability.READ_SERVICES})
  @GetMapping("/v1/service/{name}")
  @Operation(
      summary = "List a service's instances; choose=N|KEY picks N of them, stably for each KEY")
  ResponseEntity<List<ServiceRegistration>> listServiceInstances(
      @PathVariable String name, @RequestParam(defaultValue = "") String choose, ListQuery query) {
    return reads.list(
        query,
        ServiceInstances.CATALOG,
        () -> catalog.instancesOf(query.read().scope().namespace(), name, choose),
        ServiceRegistration::id);
  }

  @Allow(with = Capability.SUBMIT_JOB)
  @DeleteMapping("/v1/service/{name}/{id}")
  @Operation(summary = "Always refused: an instance is listed for exactly as long as its task runs")
  void deleteServiceInstance(@PathVariable String name, @PathVariable String id) {
    throw Refusal.invalid(
        "Deleting a service registration is not supported: an instance is listed for exactly as"
            + " long as its task runs. Stop its allocation instead.");
  }

  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}/services")
  @Operation(summary = "List a job's instances of services whose provider is nomad")
  ResponseEntity<List<ServiceRegistration>> listJobServices(
      @PathVariable String id, ReadQuery query) {
    return reads.answer(
        query,
        ServiceInstances.CATALOG,
        () -> NomadCatalog.registrations(instances.ofJob(jobs.get(query.scope().job(id)).key())));
  }

  @Allow(with = Capability.READ_JOB, in = In.ALLOCATION)
  @GetMapping("/v1/allocation/{id}/services")
  @Operation(summary = "List an allocation's instances of services whose provider is nomad")
  ResponseEntity<List<ServiceRegistration>> listAllocationServices(
      @PathVariable UUID id, ReadQuery query) {
    return reads.answer(
        query,
        ServiceInstances.CATALOG,
        () ->
            NomadCatalog.registrations(instances.ofAllocations(List.of(allocations.get(id).id()))));
  }

  @Allow(with = Capability.READ_JOB, in = In.ALLOCATION)
  @GetMapping({"/v1/allocation/{id}/checks", "/v1/client/allocation/{id}/checks"})
  @Operation(summary = "Read the results of an allocation's checks whose provider is nomad")
  Map<String, CheckResult> readAllocationChecks(@PathVariable UUID id) {
    Allocation allocation = allocations.get(id).allocation();
    Map<String, CheckResult> results = new TreeMap<>();
    for (ServiceInstances.Row row : instances.ofAllocations(List.of(id))) {
      if (!row.instance().inConsul()) {
        row.instance()
            .checks()
            .forEach(check -> results.put(check.id(), result(allocation, row.instance(), check)));
      }
    }
    return results;
  }

  private static CheckResult result(
      Allocation allocation, ServiceInstance service, CheckInstance check) {
    Optional<Report.ProbeResult> probe = check.resultIn(allocation.report().checks());
    return new CheckResult(
        check.id(),
        check.name(),
        allocation.name(),
        service.task(),
        service.name(),
        check.onUpdate() == CheckInstance.OnUpdate.IGNORE ? "readiness" : "healthiness",
        probe
            .map(found -> found.verdict() == Report.Verdict.PASSING ? "success" : "failure")
            .orElse("pending"),
        probe.map(Report.ProbeResult::output).orElse(""),
        probe.map(Report.ProbeResult::since).orElse(allocation.createdAt()).getEpochSecond());
  }
}
