package dev.steppe.core.placement;

import static java.util.stream.Collectors.groupingBy;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.volume.VolumeCatalog;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Every node with the claims on it, at one moment, in order of name. Immutable. */
public final class Fleet {

  private static final Comparator<NodeSnapshot> BY_NAME =
      Comparator.comparing((NodeSnapshot host) -> host.node().profile().name())
          .thenComparing(host -> host.node().id());

  private static final int MOST_PARTITIONS_KEPT = 32;

  private final ChunkedList<NodeSnapshot> hosts;
  private final Map<UUID, Integer> positions;

  private final VolumeCatalog volumes;
  private final JobPositions jobs;
  private final FleetUsage usage;

  /**
   * Shared by the fleets that have the same profiles. Splitting 10,000 takes longer than a
   * placement.
   */
  private final Map<List<String>, Partition> partitions;

  private Fleet(
      ChunkedList<NodeSnapshot> hosts,
      Map<UUID, Integer> positions,
      VolumeCatalog volumes,
      JobPositions jobs,
      FleetUsage usage,
      Map<List<String>, Partition> partitions) {
    this.volumes = volumes;
    this.jobs = jobs;
    this.usage = usage;
    this.partitions = partitions;
    this.hosts = hosts;
    this.positions = positions;
  }

  public static Fleet of(Collection<NodeSnapshot> hosts) {
    List<NodeSnapshot> sorted = hosts.stream().sorted(BY_NAME).toList();
    Map<UUID, Integer> positions = HashMap.newHashMap(sorted.size());
    sorted.forEach(host -> positions.put(host.node().id(), positions.size()));
    return new Fleet(
        ChunkedList.of(sorted),
        positions,
        VolumeCatalog.EMPTY,
        JobPositions.of(sorted),
        FleetUsage.of(sorted),
        new ConcurrentHashMap<>());
  }

  public static Fleet of(Collection<Node> nodes, Collection<Allocation> allocations) {
    return of(nodes.stream().map(node -> NodeSnapshot.of(node, List.of())).toList())
        .apply(allocations);
  }

  public List<NodeSnapshot> hosts() {
    return hosts;
  }

  public VolumeCatalog volumes() {
    return volumes;
  }

  public Fleet with(VolumeCatalog catalog) {
    return new Fleet(hosts, positions, catalog, jobs, usage, partitions);
  }

  public Optional<NodeSnapshot> host(UUID node) {
    return Optional.ofNullable(positions.get(node)).map(hosts::get);
  }

  public Optional<Node> node(UUID node) {
    return host(node).map(NodeSnapshot::node);
  }

  /** This fleet once the given allocations are new, changed or ended. */
  public Fleet apply(Collection<Allocation> changed) {

    Map<JobKey, Set<Integer>> moved = new HashMap<>();
    Map<Integer, NodeSnapshot> edited = new HashMap<>();
    for (Allocation allocation : changed) {
      int position = position(allocation.node());
      if (position >= 0
          && !edited
              .getOrDefault(position, hosts.get(position))
              .nodeClaims()
              .reflects(allocation)) {
        edited
            .computeIfAbsent(position, _ -> hosts.get(position).copy())
            .nodeClaims()
            .apply(allocation);
        if (!allocation.holdsResources() || !jobs.get(allocation.job()).contains(position)) {
          moved.computeIfAbsent(allocation.job(), _ -> new HashSet<>()).add(position);
        }
      }
    }
    if (edited.isEmpty()) {
      return this;
    }
    ChunkedList<NodeSnapshot> next = hosts.with(edited);
    return new Fleet(
        next,
        positions,
        volumes.with(
            changed.stream()
                .filter(each -> !each.intent().grant().volumes().isEmpty() && isNew(each))
                .toList()),
        jobs.after(moved, next),
        usage.with(edited),
        partitions);
  }

  /** This fleet with a node of its own in another state. */
  public Fleet with(Node node) {
    return withNodes(List.of(node));
  }

  /** The same for several, which keep their places. */
  public Fleet withNodes(Collection<Node> nodes) {
    if (nodes.isEmpty()) {
      return this;
    }
    Map<Integer, NodeSnapshot> edited = new HashMap<>();
    boolean sameProfiles = true;
    for (Node node : nodes) {
      NodeSnapshot before = hosts.get(position(node.id()));
      edited.put(position(node.id()), before.withNode(node));
      sameProfiles &= before.node().profile().equals(node.profile());
    }
    ChunkedList<NodeSnapshot> next = hosts.with(edited);
    return sameProfiles
        ? new Fleet(next, positions, volumes, jobs, usage, partitions)
        : new Fleet(next, positions, volumes, jobs, FleetUsage.of(next), new ConcurrentHashMap<>());
  }

  /** Those on which the job has a claim. */
  public List<NodeSnapshot> hostsOf(JobKey job) {
    return jobs.get(job).stream().sorted().map(hosts::get).toList();
  }

  FleetUsage usage() {
    return usage;
  }

  Set<Integer> positionsOf(JobKey job) {
    return jobs.get(job);
  }

  Partition splitBy(List<Operand> operands) {
    if (partitions.size() > MOST_PARTITIONS_KEPT) {
      partitions.clear();
    }
    return partitions.computeIfAbsent(
        operands.stream().map(Operand::text).toList(), _ -> new Partition(hosts, operands));
  }

  /**
   * Why a decision made on an older snapshot cannot be committed; empty if it can. This fleet must
   * hold the freshly read host of every changed allocation. Only one that is new, or has a new
   * grant, can be in conflict.
   */
  public Optional<String> conflict(Collection<Allocation> changed) {
    return changed.stream().collect(groupingBy(Allocation::node)).entrySet().stream()
        .flatMap(entry -> CapacityCheck.conflict(host(entry.getKey()), entry.getValue()).stream())
        .min(Comparator.naturalOrder())
        .or(() -> VolumeCheck.conflict(this, changed));
  }

  /** A node's place in {@link #hosts()}, or -1. */
  int position(UUID node) {
    return positions.getOrDefault(node, -1);
  }

  /** Whether it has yet to be given its share of its node. */
  boolean isNew(Allocation allocation) {
    return allocation.holdsResources()
        && host(allocation.node()).map(host -> host.nodeClaims().claim(allocation.id())).isEmpty();
  }
}
