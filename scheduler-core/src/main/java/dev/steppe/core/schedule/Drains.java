package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node.Drain;
import dev.steppe.jobspec.job.JobType;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;

/** How a node's drain advances. Each job moves its own allocations; this looks across jobs. */
public final class Drains {

  private Drains() {}

  /** Whether the drain must wait for this allocation: until it exits, not just until told to. */
  public static boolean keepsOpen(Drain drain, Allocation allocation, JobType type) {
    return allocation.holdsResources() && !(drain.ignoreSystemJobs() && type.runsOnEveryNode());
  }

  /**
   * The drain as it should now stand, or empty once it is complete. If it differs from the one
   * given, the node's jobs need an evaluation.
   */
  public static Optional<Drain> advance(
      Drain drain, Collection<Allocation> onNode, Function<Allocation, JobType> typeOf) {
    boolean open = false;
    for (Allocation allocation : onNode) {
      JobType type = typeOf.apply(allocation);
      if (keepsOpen(drain, allocation, type)) {
        if (type != JobType.SYSTEM) {
          return Optional.of(drain);
        }
        open = true;
      }
    }
    return open
        ? Optional.of(new Drain(drain.startedAt(), drain.forceAt(), drain.ignoreSystemJobs(), true))
        : Optional.empty();
  }
}
