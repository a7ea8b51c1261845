package dev.steppe.ui.service;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.problem.ProblemSurvey;
import dev.steppe.api.service.ServiceDirectory;
import dev.steppe.api.service.ServiceSummaries;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.Pages;
import dev.steppe.ui.page.RelativeTime;
import dev.steppe.ui.page.Viewer;
import dev.steppe.wire.service.ServiceStatus;
import dev.steppe.wire.service.ServiceSummary;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class ServicePagesController {
  private static final int WRITES = 200;

  record ServicesPage(Listing<ServiceLine> services, String search) {}

  record WriteLine(
      RelativeTime at, Link allocation, String action, String cause, String detail, String error) {}

  record ServicePage(
      String name, String namespace, Listing<InstanceLine> instances, Listing<WriteLine> writes) {}

  private final ServiceDirectory services;
  private final ServiceSummaries summaries;
  private final ProblemSurvey survey;
  private final Clock clock;

  ServicePagesController(
      ServiceDirectory services, ServiceSummaries summaries, ProblemSurvey survey, Clock clock) {
    this.summaries = summaries;
    this.survey = survey;
    this.services = services;
    this.clock = clock;
  }

  @GetMapping("/ui/services")
  ModelAndView list(
      @RequestParam(defaultValue = "") String search,
      @ModelAttribute(name = "viewer", binding = false) Viewer viewer) {
    viewer.requireSomething();
    Set<JobKey> troubled =
        survey.ofCluster(NamespaceScope.ALL).stream()
            .filter(problem -> problem.kind().isFault())
            .flatMap(problem -> Stream.ofNullable(problem.job()))
            .collect(Collectors.toSet());
    String sought = search.strip().toLowerCase(Locale.ROOT);
    List<ServiceSummaries.Known> all =
        Caller.current()
            .visible(
                summaries.list(NamespaceScope.ALL),
                Capability.READ_JOB,
                ServiceSummaries.Known::namespace)
            .stream()
            .filter(service -> service.name().toLowerCase(Locale.ROOT).contains(sought))
            .sorted(Comparator.comparing(service -> service.jobs().noneMatch(troubled::contains)))
            .toList();
    return Pages.live(
        "services", new ServicesPage(Listing.of("services", all, this::lines), search));
  }

  private List<ServiceLine> lines(List<ServiceSummaries.Known> shown) {
    List<ServiceSummary> counts = summaries.of(shown);
    return IntStream.range(0, shown.size())
        .mapToObj(i -> ServiceLine.of(shown.get(i).namespace(), counts.get(i)))
        .toList();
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
                    .sorted(Comparator.comparing(instance -> instance.status().equals("passing")))
                    .map(instance -> InstanceLine.of(namespace, instance))
                    .toList()),
            Listing.of(
                "writes",
                status.writes().stream()
                    .map(write ->
                        new WriteLine(
                            RelativeTime.of(write.time(), now),
                            Links.allocation(write.allocId()),
                            write.action().replace('_', ' '),
                            write.cause().replace('_', ' '),
                            write.detail(),
                            write.error()))
                    .toList())));
  }
}
