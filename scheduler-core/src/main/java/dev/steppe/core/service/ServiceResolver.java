package dev.steppe.core.service;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.connect.Sidecar;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.text.HostPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the services of one allocation. */
final class ServiceResolver {
  private static final Pattern WITH_PORT = Pattern.compile("(?:\\[(.*)]|([^:]*)):([0-9]{1,5})");

  private final ServiceIds ids;
  private final TaskGroup group;
  private final Allocation allocation;
  private final Node node;

  ServiceResolver(ServiceIds ids, TaskGroup group, Allocation allocation, Node node) {
    this.ids = ids;
    this.group = group;
    this.allocation = allocation;
    this.node = node;
  }

  /**
   * The services of one owner: a task, or the group itself. A name is claimed before the task
   * starts, so it cannot use what is {@code reported}.
   */
  List<ServiceInstance> resolve(
      String task, List<Service> services, Environment environment, Map<String, String> reported) {
    var values =
        new ServiceInterpolator(reported.isEmpty() ? environment : environment.with(reported));
    var endpoints = Endpoints.of(group, task, allocation, node);
    var sidecars = new SidecarResolver(endpoints, values, group.networkMode());
    List<String> distinctions =
        Disambiguation.of(
            services, service -> environment.interpolate(service.name()), Service::port);
    List<ServiceInstance> instances = new ArrayList<>();
    for (int i = 0; i < services.size(); i++) {
      Service service = services.get(i);
      ServiceInstance instance =
          resolve(
              endpoints,
              service,
              environment.interpolate(service.name()),
              distinctions.get(i),
              values);
      instances.add(instance);
      Sidecar.of(service).ifPresent(sidecar -> instances.add(sidecars.resolve(sidecar, instance)));
    }
    return instances;
  }

  private ServiceInstance resolve(
      Endpoints endpoints,
      Service service,
      String name,
      String distinction,
      ServiceInterpolator values) {
    String task = endpoints.task();

    String id = ids.service(allocation.id(), task, name, distinction);
    String label = values.text(service.port());
    int port = endpoints.port(label, service.addressMode());
    boolean canary = allocation.intent().role() == Intent.Role.CANARY;
    return new ServiceInstance(
        id,
        ServiceInstance.Provider.valueOf(service.provider().name()),
        task,
        name,
        service.address().isEmpty()
            ? endpoints.host(label, service.addressMode())
            : values.text(service.address()),
        port,
        values.tags(
            canary && !service.canaryTags().isEmpty() ? service.canaryTags() : service.tags()),
        service.enableTagOverride(),
        values.map(
            canary && !service.canaryMeta().isEmpty() ? service.canaryMeta() : service.meta()),
        weights(service),
        taggedAddresses(values.map(service.taggedAddresses()), port),
        new CheckResolver(endpoints, values, task, service).resolve(id),
        service.kind(),
        service.connect() != null && service.connect().nativeApp(),
        null);
  }

  private static ServiceInstance.Weights weights(Service service) {
    Service.Weights weights = service.weights();
    return weights == null
        ? ServiceInstance.Weights.EVEN
        : new ServiceInstance.Weights(
            Math.max(1, weights.passing()), Math.max(1, weights.warning()));
  }

  /** Each as {@code host:port}; one that names no port has the service's. */
  private static Map<String, String> taggedAddresses(Map<String, String> written, int port) {
    Map<String, String> addresses = new TreeMap<>();
    written.forEach((name, text) -> addresses.put(name, endpoint(text, port)));
    return addresses;
  }

  private static String endpoint(String text, int defaultPort) {
    Matcher parts = WITH_PORT.matcher(text);
    if (!parts.matches()) {
      return HostPort.of(text.replaceAll("^\\[|]$", ""), defaultPort);
    }
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    return HostPort.of(host, Integer.parseInt(parts.group(3)));
  }
}
