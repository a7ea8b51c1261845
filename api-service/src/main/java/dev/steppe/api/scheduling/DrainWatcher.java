package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.node.LastDrain;
import dev.steppe.api.node.NodeWriter;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.volume.VolumeClaims;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.schedule.Drains;
import dev.steppe.jobspec.job.JobType;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Moves each drain on as its node empties: to the system jobs, and then to its end. */
@Component
class DrainWatcher implements PeriodicTask {
  private final Commits commits;
  private final Nodes nodes;
  private final Allocations allocations;
  private final NodeWriter writer;
  private final VolumeClaims claims;
  private final Clock clock;

  DrainWatcher(
      Commits commits,
      Nodes nodes,
      Allocations allocations,
      NodeWriter writer,
      VolumeClaims claims,
      Clock clock) {
    this.claims = claims;
    this.clock = clock;
    this.commits = commits;
    this.nodes = nodes;
    this.allocations = allocations;
    this.writer = writer;
  }

  @Override
  public void run() {
    for (StoredNode draining : nodes.draining()) {
      if (!advanced(draining.node()).equals(draining.node())) {
        commits.run(commit -> advance(commit, nodes.get(draining.node().id())));
      }
    }
  }

  private void advance(Commit commit, StoredNode stored) {
    Node next = advanced(stored.node());
    if (next.equals(stored.node())) {
      return;
    }
    LastDrain record = stored.lastDrain();
    if (next.drain() == null && record != null) {
      record = record.then(LastDrain.Status.COMPLETE, commit.now(), Map.of());
    }
    writer.write(commit, next, record);
  }

  private Node advanced(Node node) {
    Node.Drain drain = node.drain();
    // Its CSI plugins must stay until they have given back what has ended.
    if (drain == null || claims.areLeaving(node.id(), clock.instant())) {
      return node;
    }
    List<AssignedAllocation> remaining =
        allocations.assigned(allocations.holdingResourcesOn(List.of(node.id())));
    Map<UUID, JobType> types =
        remaining.stream()
            .collect(
                Collectors.toMap(
                    assigned -> assigned.stored().id(), assigned -> assigned.job().type()));
    Node.Drain next =
        Drains.advance(
                drain,
                remaining.stream().map(AssignedAllocation::allocation).toList(),
                allocation -> Objects.requireNonNull(types.get(allocation.id())))
            .orElse(null);
    return next == null && hasDisksToHandOn(node.id(), drain) ? node : node.withDrain(next);
  }

  /** A node is often switched off as soon as its drain is complete. */
  private boolean hasDisksToHandOn(UUID node, Node.Drain drain) {
    if (drain.forceAt() != null && !drain.forceAt().isAfter(clock.instant())) {
      return false;
    }
    List<UUID> heirs =
        allocations
            .endedOn(node)
            .flatMap(each -> Stream.ofNullable(each.allocation().intent().next()))
            .toList();
    // One that fails before it starts passes the need on to its own replacement.
    while (!heirs.isEmpty()) {
      List<Allocation> without =
          allocations.assigned(allocations.load(heirs)).stream()
              .filter(AssignedAllocation::lacksDisk)
              .map(AssignedAllocation::allocation)
              .toList();
      if (without.stream().anyMatch(Allocation::holdsSlot)) {
        return true;
      }
      heirs = without.stream().flatMap(heir -> Stream.ofNullable(heir.intent().next())).toList();
    }
    return false;
  }
}
