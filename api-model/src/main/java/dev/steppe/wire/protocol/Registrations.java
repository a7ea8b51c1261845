package dev.steppe.wire.protocol;

import dev.steppe.core.consul.WriteRecord;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/**
 * What a node's Consul should hold for it, as of {@code index}. Documents travel in their {@link
 * dev.steppe.core.consul.StoredForm}, since the node stores them.
 *
 * @param allocations all of the node's that have registrations, or had until lately
 * @param changed those of them that the node does not hold at their revision
 */
public record Registrations(long index, UUID cluster, Set<UUID> allocations, List<Entry> changed) {

  public record Entry(UUID allocation, long revision, String desired, String observation) {}

  /** Asks for what is newer than {@code index}; 0 is answered at once. */
  public record Request(long index, Map<UUID, Long> revisions) {
    public Request {
      revisions = Map.copyOf(revisions);
    }
  }

  /**
   * What a node has seen in Consul, and written there.
   *
   * @param strangers allocations that are not the node's, and have entries in its Consul
   */
  public record News(
      Map<UUID, String> observations, List<WriteRecord> writes, Set<UUID> strangers) {
    public News {
      observations = Map.copyOf(observations);
      writes = List.copyOf(writes);
      strangers = Set.copyOf(strangers);
    }
  }

  /** The strangers that no node is to hold anything for. */
  public record Receipt(Set<UUID> orphans) {
    public Receipt {
      orphans = Set.copyOf(orphans);
    }
  }

  public Registrations {
    Objects.requireNonNull(cluster, "cluster");
    allocations = Set.copyOf(allocations);
    changed = List.copyOf(changed);
  }
}
