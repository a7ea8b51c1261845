package dev.steppe.api.consul;

import dev.steppe.api.http.query.Scope;
import dev.steppe.api.security.Allow;
import dev.steppe.api.security.Caller;
import dev.steppe.api.security.In;
import dev.steppe.api.store.Refusal;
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

  ServiceStatusController(ServiceDirectory services) {
    this.services = services;
  }

  @Allow(with = Capability.READ_JOB, in = In.LISTED)
  @GetMapping("/v1/steppe/services")
  @Operation(summary = "List the services of both providers, with how many instances pass")
  List<ServiceSummary> summarizeServices(Scope scope, Caller caller) {
    return ServiceDirectory.summarize(services.inNamespace(caller, scope.listed()));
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
    return services.status(scope.namespace(), name, writes);
  }
}
