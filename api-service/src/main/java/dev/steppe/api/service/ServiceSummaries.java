package dev.steppe.api.service;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.service.ServiceInstances.Offer;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.connect.Sidecar;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.service.ServiceStatus.InstanceStatus;
import dev.steppe.wire.service.ServiceSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Counts the instances of services against what their jobs ask for, so that one that has died is
 * missed.
 */
@Component
public class ServiceSummaries {

  /**
   * A service of one provider that a job asks for, or that has an instance. {@code wanted} is by
   * the job's ID.
   */
  public record Known(
      String namespace, String name, boolean inConsul, SortedMap<String, Integer> wanted) {
    public Stream<JobKey> jobs() {
      return wanted.keySet().stream().map(id -> new JobKey(namespace, id));
    }

    private List<Object> key() {
      return List.of(namespace, name, inConsul);
    }
  }

  private final Jobs jobs;
  private final Allocations allocations;
  private final ServiceInstances instances;
  private final InstanceStatuses statuses;

  ServiceSummaries(
      Jobs jobs, Allocations allocations, ServiceInstances instances, InstanceStatuses statuses) {
    this.jobs = jobs;
    this.allocations = allocations;
    this.instances = instances;
    this.statuses = statuses;
  }

  /** In order of name, without reading any instance. The namespace {@code *} means all of them. */
  public List<Known> list(String namespace) {
    return known(jobs.list(namespace, ""), instances.offers(namespace).stream());
  }

  /** In the same order. */
  public List<ServiceSummary> of(List<Known> services) {
    List<ServiceInstances.Row> rows = new ArrayList<>();
    services.stream()
        .collect(
            Collectors.groupingBy(
                Known::namespace, Collectors.mapping(Known::name, Collectors.toSet())))
        .forEach((namespace, names) -> rows.addAll(instances.named(namespace, names)));
    return summarize(services, rows);
  }

  /** Counts only the job's own instances. */
  public List<ServiceSummary> ofJob(StoredJob job) {
    List<ServiceInstances.Row> rows = instances.ofJob(job.key());
    return summarize(known(Stream.of(job), rows.stream().map(ServiceSummaries::offer)), rows);
  }

  private List<Known> known(Stream<StoredJob> asking, Stream<Offer> running) {
    Map<List<Object>, Known> all = new HashMap<>();
    ObjIntConsumer<Offer> add =
        (offer, count) ->
            all.computeIfAbsent(
                    key(offer),
                    _ ->
                        new Known(
                            offer.job().namespace(),
                            offer.name(),
                            offer.inConsul(),
                            new TreeMap<>()))
                .wanted()
                .merge(offer.job().id(), count, Integer::sum);
    running.forEach(offer -> add.accept(offer, 0));
    asking
        .filter(job -> !job.job().stop() && !job.job().type().runsToCompletion())
        .forEach(job ->
            job.job()
                .groups()
                .forEach(group -> {
                  List<Offer> offers = askedFor(job, group);
                  int count = offers.isEmpty() ? 0 : count(job, group);
                  offers.stream().filter(_ -> count > 0).forEach(offer -> add.accept(offer, count));
                }));
    return all.values().stream()
        .sorted(
            Comparator.comparing(Known::name)
                .thenComparing(Known::namespace)
                .thenComparing(known -> !known.inConsul()))
        .toList();
  }

  /** But for those of tasks that come and go, and those whose names depend on the instance. */
  private static List<Offer> askedFor(StoredJob job, TaskGroup group) {
    Stream<Service> ofTasks =
        group.tasks().stream()
            .filter(task -> task.lifecycle() == null || task.lifecycle().sidecar())
            .flatMap(task -> task.services().stream());
    return Stream.concat(group.services().stream(), ofTasks)
        .flatMap(service -> {
          String name = Environment.ofJob(job.job(), group.name()).interpolate(service.name());
          return Stream.concat(
                  Stream.of(name),
                  Sidecar.of(service).map(_ -> name + Sidecar.NAME_SUFFIX).stream())
              .filter(each -> !each.contains("${"))
              .map(each ->
                  new Offer(job.key(), each, service.provider() == Service.Provider.CONSUL));
        })
        .toList();
  }

  private int count(StoredJob job, TaskGroup group) {
    if (!job.job().type().runsOnEveryNode()) {
      return group.count();
    }
    long placed =
        allocations.currentOf(job).stream()
            .map(StoredAllocation::allocation)
            .filter(each -> each.holdsSlot() && each.group().equals(group.name()))
            .count();
    return (int) placed + job.memory().queued().getOrDefault(group.name(), 0);
  }

  private List<ServiceSummary> summarize(List<Known> services, List<ServiceInstances.Row> rows) {
    Map<String, List<Object>> keys =
        rows.stream().collect(Collectors.toMap(row -> row.instance().id(), row -> key(offer(row))));
    Map<List<Object>, List<InstanceStatus>> found =
        statuses.of(rows).stream()
            .collect(
                Collectors.groupingBy(status -> Objects.requireNonNull(keys.get(status.id()))));
    return services.stream()
        .map(known -> summary(known, found.getOrDefault(known.key(), List.of())))
        .toList();
  }

  private static ServiceSummary summary(Known known, List<InstanceStatus> all) {
    return new ServiceSummary(
        known.name(),
        known.inConsul() ? "consul" : "nomad",
        List.copyOf(known.wanted().keySet()),
        all.size(),
        known.wanted().values().stream().mapToInt(count -> count).sum(),
        (int) all.stream().filter(one -> one.status().equals(InstanceStatuses.PASSING)).count(),
        (int)
            all.stream()
                .filter(one -> !one.errors().isEmpty() || !one.waiting().isEmpty())
                .count());
  }

  private static Offer offer(ServiceInstances.Row row) {
    return new Offer(
        row.job(), ServiceInstances.nameColumn(row.instance().name()), row.instance().inConsul());
  }

  private static List<Object> key(Offer offer) {
    return List.of(offer.job().namespace(), offer.name(), offer.inConsul());
  }
}
