package dev.steppe.api.service;

import dev.steppe.api.allocation.AllocationListener;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.allocation.ReportedTimes;
import dev.steppe.api.allocation.ServiceHealthRecorder;
import dev.steppe.api.platform.db.ClusterIdentity;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.core.consul.AllocationServices;
import dev.steppe.core.consul.ConsulAgent;
import dev.steppe.core.consul.DesiredServices;
import dev.steppe.core.consul.Observation;
import dev.steppe.core.service.ServiceVariables;
import dev.steppe.core.service.Services;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Keeps three things a function of allocations and of what the sync loops saw: the registrations
 * asked of Consul, the list of instances, and each allocation's service health.
 */
@Component
class ServiceRegistrar implements AllocationListener {
  private final ClusterIdentity cluster;
  private final SyncTables tables;
  private final ServiceInstances instances;
  private final ServiceHealthRecorder recorder;
  private final ServiceNames names;

  ServiceRegistrar(
      ClusterIdentity cluster,
      SyncTables tables,
      ServiceInstances instances,
      ServiceHealthRecorder recorder,
      ServiceNames names) {
    this.names = names;
    this.cluster = cluster;
    this.tables = tables;
    this.instances = instances;
    this.recorder = recorder;
  }

  @Override
  public void changed(Commit commit, List<AssignedAllocation> changed) {
    // These keep the registrations that they have until their node's next report.
    List<AssignedAllocation> allocations =
        changed.stream()
            .filter(
                each -> !ServiceVariables.areAwaited(each.job(), each.allocation(), each.node()))
            .toList();
    List<UUID> ids = allocations.stream().map(assigned -> assigned.allocation().id()).toList();
    Map<UUID, SyncTables.Row> rows = tables.load(ids);
    List<SyncTables.Request> requests = new ArrayList<>();
    List<ServiceInstances.Row> due = new ArrayList<>();
    List<UUID> finished = new ArrayList<>();
    Map<UUID, ServiceHealth> healths = new HashMap<>();
    UUID clusterId = cluster.id();
    for (AssignedAllocation assigned : allocations) {
      Allocation allocation = assigned.allocation();
      SyncTables.Row row = rows.get(allocation.id());
      var services =
          new AllocationServices(
              clusterId,
              assigned.job(),
              allocation,
              assigned.node(),
              declared -> names.claimResolved(assigned.job(), declared));
      if (row == null
          && services.declared().isEmpty()
          && allocation.services().equals(ServiceHealth.NONE)) {
        continue;
      }
      request(assigned, services.desired(), row).ifPresent(requests::add);
      services
          .due()
          .forEach(instance -> due.add(ServiceInstances.Row.of(instance, assigned, commit)));
      ServiceHealth health =
          new ReportedTimes(allocation, commit.now())
              .corrected(services.health(row == null ? Observation.NONE : row.seen()));
      if (!health.equals(allocation.services())) {
        healths.put(allocation.id(), health);
      }
      if (row != null && !Services.mayServe(allocation) && health.registeredBy().isEmpty()) {
        finished.add(allocation.id());
      }
    }
    tables.ask(requests);
    tables.forget(finished);
    requests.forEach(request -> commit.touch(NodeRegistrations.topic(request.allocation().node())));
    allocations.stream()
        .filter(assigned -> finished.contains(assigned.allocation().id()))
        .forEach(assigned -> commit.touch(NodeRegistrations.topic(assigned.node().id())));
    instances.replace(commit, ids, due);
    recorder.record(
        commit,
        healths.keySet(),
        assigned -> Objects.requireNonNull(healths.get(assigned.allocation().id())));
  }

  private static Optional<SyncTables.Request> request(
      AssignedAllocation assigned, DesiredServices desired, SyncTables.@Nullable Row row) {
    Optional<ConsulAgent> named = ConsulAgent.of(assigned.node());
    Optional<ConsulAgent> agent =
        row == null
            ? named.filter(_ -> !desired.services().isEmpty())
            : Optional.of(named.orElse(row.agent()))
                .filter(now -> !now.equals(row.agent()) || !desired.equals(row.desired()));
    return agent.map(to -> new SyncTables.Request(assigned.allocation(), to, desired));
  }
}
