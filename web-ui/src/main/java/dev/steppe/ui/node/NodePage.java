package dev.steppe.ui.node;

import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.node.LastDrain;
import dev.steppe.api.node.StoredNode;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.schedule.Drains;
import dev.steppe.ui.allocation.AllocationLine;
import dev.steppe.ui.page.Listing;
import dev.steppe.ui.page.ProblemLine;
import dev.steppe.ui.page.RelativeTime;
import dev.steppe.wire.job.TurnsView;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the page of one node shows. */
record NodePage(
    NodeLine line,
    NodeProfile profile,
    boolean eligible,
    @Nullable DrainProgress drain,
    List<ProblemLine> problems,
    List<TurnsView.TurnWaitView> waits,
    Listing<AllocationLine> allocations,
    boolean mayChange) {

  /**
   * {@code moved} of the {@code total} allocations that must leave have left; the rest are stopped
   * at {@code deadline}.
   */
  record DrainProgress(
      boolean underWay,
      boolean sparesSystemJobs,
      long moved,
      long total,
      RelativeTime since,
      @Nullable RelativeTime deadline) {

    static @Nullable DrainProgress of(
        StoredNode stored,
        Supplier<List<AssignedAllocation>> held,
        Supplier<Stream<StoredAllocation>> ended,
        Instant now) {
      LastDrain last = stored.lastDrain();
      Node.Drain drain = stored.node().drain();
      if (last == null
          || (drain == null
              && (stored.node().eligible() || last.status() != LastDrain.Status.COMPLETE))) {
        return null;
      }
      long moved = ended.get().filter(each -> each.modifiedAt().isAfter(last.startedAt())).count();
      long left =
          drain == null
              ? 0
              : held.get().stream()
                  .filter(each -> Drains.keepsOpen(drain, each.allocation(), each.job().type()))
                  .count();
      Instant deadline = drain == null ? null : drain.forceAt();
      return new DrainProgress(
          drain != null,
          drain != null && drain.ignoreSystemJobs(),
          moved,
          moved + left,
          RelativeTime.of(drain == null ? last.updatedAt() : last.startedAt(), now),
          deadline == null ? null : RelativeTime.of(deadline, now));
    }
  }
}
