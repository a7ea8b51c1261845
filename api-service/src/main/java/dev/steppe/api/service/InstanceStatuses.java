package dev.steppe.api.service;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.consul.Observation;
import dev.steppe.core.consul.Observation.Entry;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.wire.service.ServiceStatus.CheckStatus;
import dev.steppe.wire.service.ServiceStatus.InstanceStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Says how instances stand, from what Consul showed and what their nodes probed. */
@Component
class InstanceStatuses {
  static final String PASSING = "passing";
  private static final String PENDING = "pending";

  private final Allocations allocations;
  private final SyncTables tables;

  InstanceStatuses(Allocations allocations, SyncTables tables) {
    this.allocations = allocations;
    this.tables = tables;
  }

  List<InstanceStatus> of(List<ServiceInstances.Row> instances) {
    List<UUID> ids = instances.stream().map(ServiceInstances.Row::allocation).distinct().toList();
    Map<UUID, SyncTables.Row> synced = tables.load(ids);
    Map<UUID, AssignedAllocation> assigned = new HashMap<>();
    allocations
        .assigned(allocations.load(ids))
        .forEach(one -> assigned.put(one.allocation().id(), one));
    List<InstanceStatus> statuses = new ArrayList<>();
    for (ServiceInstances.Row row : instances) {
      AssignedAllocation owner = assigned.get(row.allocation());
      if (owner != null) {
        statuses.add(status(row.instance(), owner, synced.get(row.allocation())));
      }
    }
    return statuses;
  }

  private static InstanceStatus status(
      ServiceInstance instance, AssignedAllocation owner, SyncTables.@Nullable Row synced) {
    Allocation allocation = owner.allocation();
    Observation seen = synced == null ? Observation.NONE : synced.seen();
    Optional<Entry> entry = seen.entry(instance.id());
    List<CheckStatus> checks =
        instance.checks().stream().map(check -> check(check, instance, allocation, entry)).toList();
    List<String> errors = new ArrayList<>(allocation.services().errors());
    boolean unserved =
        synced != null
            && (!synced.served()
                || (synced.agent().node() != null && owner.node().status() == Node.Status.DOWN));
    if (synced != null && unserved) {
      errors.add(
          synced.agent().node() == null
              ? "No sync worker is serving Consul at %s. Upgrade the node's agent, or start a worker whose steppe.consul.allowed-addresses has that address"
                  .formatted(synced.agent().id())
              : "The node's agent has not said lately how Consul at %s stands"
                  .formatted(synced.agent().url()));
    }
    return new InstanceStatus(
        instance.id(),
        instance.name(),
        lower(instance.provider()),
        allocation.job().id(),
        allocation.id(),
        allocation.node(),
        owner.node().profile().name(),
        instance.task(),
        instance.address(),
        instance.port(),
        allocation.intent().role() == Intent.Role.CANARY,
        instance.inConsul()
            ? inConsul(entry, unserved || !seen.reachable())
            : worst(checks.stream().map(CheckStatus::status)),
        scrubbed(entry.map(Entry::tags).orElse(instance.tags())),
        scrubbed(instance.tags()),
        scrubbed(entry.map(Entry::outsideTags).orElse(List.of())),
        scrubbed(entry.map(Entry::removedTags).orElse(List.of())),
        checks,
        seen.waiting(),
        errors);
  }

  private static String inConsul(Optional<Entry> entry, boolean outOfSight) {
    if (outOfSight) {
      return "unknown";
    }
    return entry
        .filter(held -> held.state().inConsul())
        .map(held -> worst(held.checks().stream().map(check -> lower(check.status()))))
        .orElse("unregistered");
  }

  private static String worst(Stream<String> statuses) {
    List<String> failing = statuses.filter(status -> !status.equals(PASSING)).distinct().toList();
    if (failing.isEmpty()) {
      return PASSING;
    }
    return failing.equals(List.of("warning")) ? "warning" : "critical";
  }

  private static CheckStatus check(
      CheckInstance check, ServiceInstance instance, Allocation allocation, Optional<Entry> entry) {
    Optional<ProbeResult> probe = check.resultIn(allocation.report().checks());
    Optional<ProbeResult> shown =
        instance.inConsul()
            ? entry.flatMap(held -> held.check(check.id())).map(Observation.CheckState::asResult)
            : probe;
    return new CheckStatus(
        check.id(),
        check.name(),
        check.target().type(),
        verdict(shown),
        shown.map(ProbeResult::since).orElse(null),
        shown.map(ProbeResult::output).map(SecretMasking::scrub).orElse(""),
        verdict(probe));
  }

  private static String verdict(Optional<ProbeResult> result) {
    return result.map(found -> lower(found.verdict())).orElse(PENDING);
  }

  private static String lower(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  private static List<String> scrubbed(List<String> tags) {
    return tags.stream().map(SecretMasking::scrub).toList();
  }
}
