package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.job.Job;
import dev.steppe.core.job.TaskGroup;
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
 */
public record Request(
    UUID allocation,
    Job job,
    TaskGroup group,
    @Nullable UUID only,
    @Nullable UUID preferred,
    Set<UUID> avoided,
    @Nullable Allocation predecessor) {

  public Request {
    avoided = Set.copyOf(avoided);
  }

  public static Request of(UUID allocation, Job job, TaskGroup group) {
    return new Request(allocation, job, group, null, null, Set.of(), null);
  }

  public Request on(@Nullable UUID node) {
    return new Request(allocation, job, group, node, preferred, avoided, predecessor);
  }

  public Request preferring(@Nullable UUID node) {
    return new Request(allocation, job, group, only, node, avoided, predecessor);
  }

  public Request avoiding(Collection<UUID> nodes) {
    return new Request(allocation, job, group, only, preferred, Set.copyOf(nodes), predecessor);
  }

  public Request replacing(@Nullable Allocation old) {
    return new Request(allocation, job, group, only, preferred, avoided, old);
  }
}
