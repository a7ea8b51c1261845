package dev.steppe.api.service;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.service.Digest;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.wire.service.ServiceList;
import dev.steppe.wire.service.ServiceRegistration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** The services whose provider is {@code nomad}, as clients and templates see them. */
@Component
public class NomadCatalog {
  public static final Topic TOPIC = ServiceInstances.CATALOG;

  private static final Pattern CHOICE = Pattern.compile("([0-9]{1,9})\\|(.+)");

  private final ServiceInstances instances;

  NomadCatalog(ServiceInstances instances) {
    this.instances = instances;
  }

  /** A service's instances: all of them if {@code choose} is empty. */
  public List<ServiceRegistration> instancesOf(String namespace, String name, String choose) {
    return chosen(choose, registrations(instances.named(namespace, name)));
  }

  /** One list for each namespace that has services. The namespace may be {@code *}. */
  public List<ServiceList> listing(String namespace) {
    Map<String, Map<String, Set<String>>> tags = new TreeMap<>();
    for (ServiceRegistration instance : registrations(instances.inNamespace(namespace))) {
      tags.computeIfAbsent(instance.namespace(), _ -> new TreeMap<>())
          .computeIfAbsent(instance.serviceName(), _ -> new TreeSet<>())
          .addAll(instance.tags());
    }
    return tags.entrySet().stream()
        .map(all -> new ServiceList(all.getKey(), stubs(all.getValue())))
        .toList();
  }

  private static List<ServiceList.ServiceStub> stubs(Map<String, Set<String>> tags) {
    return tags.entrySet().stream()
        .map(service ->
            new ServiceList.ServiceStub(service.getKey(), List.copyOf(service.getValue())))
        .toList();
  }

  /**
   * Rendezvous hashing: a key's choice changes only when a chosen instance leaves or is outranked.
   */
  private static List<ServiceRegistration> chosen(String choose, List<ServiceRegistration> all) {
    if (choose.isEmpty()) {
      return all;
    }
    Matcher choice = CHOICE.matcher(choose);
    if (!choice.matches()) {
      throw Refusal.invalid("Invalid choose: write it as NUMBER|KEY, such as 2|abc.");
    }
    return all.stream()
        .sorted(Comparator.comparing(instance -> Digest.of(16, instance.id(), choice.group(2))))
        .limit(Long.parseLong(choice.group(1)))
        .toList();
  }

  static List<ServiceRegistration> registrations(List<ServiceInstances.Row> rows) {
    return rows.stream()
        .filter(row -> !row.instance().inConsul())
        .map(NomadCatalog::registration)
        .toList();
  }

  static ServiceRegistration registration(ServiceInstances.Row row) {
    ServiceInstance instance = row.instance();
    return new ServiceRegistration(
        instance.id(),
        instance.name(),
        row.job().namespace(),
        row.node(),
        row.datacenter(),
        row.job().id(),
        row.allocation(),
        instance.tags(),
        instance.address(),
        instance.port(),
        row.createIndex(),
        row.modifyIndex());
  }
}
