package dev.steppe.api.service;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.acl.Capability;
import dev.steppe.wire.service.ServiceStatus;
import dev.steppe.wire.service.ServiceSummary;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Services")
class ServiceStatusController {
  private static final int MAX_WRITES = 1000;

  private final ServiceDirectory services;
  private final ServiceSummaries summaries;

  ServiceStatusController(ServiceDirectory services, ServiceSummaries summaries) {
    this.summaries = summaries;
    this.services = services;
  }

  @Allow(with = Capability.READ_JOB, in = In.LISTED)
  @GetMapping("/v1/steppe/services")
  @Operation(summary = "List the services of both providers, with how many instances pass")
  List<ServiceSummary> summarizeServices(NamespaceScope scope, Caller caller) {
    return summaries.of(
        caller.visible(
            summaries.list(scope.listed()),
            Capability.READ_JOB,
            ServiceSummaries.Known::namespace));
  }

  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/steppe/service/{name}")
  @Operation(summary = "Read a service's instances, whose tags are whose, and the writes to Consul")
  ServiceStatus readServiceStatus(
      @PathVariable String name,
      @RequestParam(defaultValue = "20") int writes,
      NamespaceScope scope) {
    if (writes < 0 || writes > MAX_WRITES) {
      throw Refusal.invalid("Invalid writes: give a number from 0 to " + MAX_WRITES + ".");
    }
    return services.status(scope.namespace(), name, writes);
  }
}
