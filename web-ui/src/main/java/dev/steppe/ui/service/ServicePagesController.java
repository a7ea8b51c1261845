package dev.steppe.ui.service;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.service.ServiceDirectory;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.RelativeTime;
import dev.steppe.ui.page.Viewer;
import dev.steppe.wire.service.ServiceStatus;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.servlet.ModelAndView;

@Controller
class ServicePagesController {
  private static final int WRITES = 200;

  record ServicesPage(Listing<ServiceLine> services) {}

  record WriteLine(
      RelativeTime at, Link allocation, String action, String cause, String detail, String error) {}

  record ServicePage(
      String name, String namespace, Listing<InstanceLine> instances, Listing<WriteLine> writes) {}

  private final ServiceDirectory services;
  private final Clock clock;

  ServicePagesController(ServiceDirectory services, Clock clock) {
    this.services = services;
    this.clock = clock;
  }

  @GetMapping("/ui/services")
  ModelAndView list(@ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireSomething();
    List<ServiceLine> all =
        viewer.namespaces().stream()
            .flatMap(namespace ->
                ServiceDirectory.summarize(services.inNamespace(Caller.current(), namespace))
                    .stream()
                    .map(summary -> ServiceLine.of(namespace, summary)))
            .toList();
    return Pages.live("services", new ServicesPage(Listing.of("services", all)));
  }

  @GetMapping("/ui/services/{*path}")
  ModelAndView service(@PathVariable String path) {
    JobKey named = Links.parse(path.substring(1));
    String namespace = named.namespace();
    Caller.current().require(Capability.READ_JOB, namespace);
    ServiceStatus status = services.status(namespace, named.id(), WRITES);
    Instant now = clock.instant();
    return Pages.live(
        "service",
        new ServicePage(
            status.name(),
            namespace,
            Listing.of(
                "instances",
                status.instances().stream()
                    .map(instance -> InstanceLine.of(namespace, instance))
                    .toList()),
            Listing.of(
                "writes",
                status.writes().stream()
                    .map(write ->
                        new WriteLine(
                            RelativeTime.of(write.time(), now),
                            Links.allocation(write.allocId()),
                            write.action(),
                            write.cause(),
                            write.detail(),
                            write.error()))
                    .toList())));
  }
}
