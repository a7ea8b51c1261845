package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.Collection;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A request for a node for one instance of a group.
 *
 * @param allocation the ID that the new allocation will have
 * @param only the one node that will do, as for a system job
 * @param preferred taken if it has room, whatever the ranking says
 * @param avoided taken only if no other node has room
 * @param predecessor is released if, and only if, a node is found; its share counts as free
 * @param overlaps the predecessor runs on, so its share is not free
 */
public record PlacementRequest(
    UUID allocation,
    Job job,
    TaskGroup group,
    int slot,
    @Nullable UUID only,
    @Nullable UUID preferred,
    Set<UUID> avoided,
    @Nullable Allocation predecessor,
    boolean overlaps) {

  public PlacementRequest {
    avoided = Set.copyOf(avoided);
  }

  public static PlacementRequest of(UUID allocation, Job job, TaskGroup group) {
    return new PlacementRequest(allocation, job, group, 0, null, null, Set.of(), null, false);
  }

  /** For the instance with this index, which picks its {@code per_alloc} and sticky volumes. */
  public PlacementRequest inSlot(int index) {
    return new PlacementRequest(
        allocation, job, group, index, only, preferred, avoided, predecessor, overlaps);
  }

  public PlacementRequest on(@Nullable UUID node) {
    return new PlacementRequest(
        allocation, job, group, slot, node, preferred, avoided, predecessor, overlaps);
  }

  public PlacementRequest preferring(@Nullable UUID node) {
    return new PlacementRequest(
        allocation, job, group, slot, only, node, avoided, predecessor, overlaps);
  }

  public PlacementRequest avoiding(Collection<UUID> nodes) {
    return new PlacementRequest(
        allocation, job, group, slot, only, preferred, Set.copyOf(nodes), predecessor, overlaps);
  }

  public PlacementRequest replacing(@Nullable Allocation old) {
    return new PlacementRequest(allocation, job, group, slot, only, preferred, avoided, old, false);
  }

  public PlacementRequest beside(Allocation outgoing) {
    return new PlacementRequest(
        allocation, job, group, slot, only, preferred, avoided, outgoing, true);
  }
}
