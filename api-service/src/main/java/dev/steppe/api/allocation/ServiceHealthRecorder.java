package dev.steppe.api.allocation;

import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.ServiceHealth;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Stores how allocations' services stand, and lets the scheduler and the node know. */
@Component
public class ServiceHealthRecorder {
  private final Allocations allocations;
  private final AllocationWriter writer;
  private final EvaluationQueue queue;

  ServiceHealthRecorder(Allocations allocations, AllocationWriter writer, EvaluationQueue queue) {
    this.allocations = allocations;
    this.writer = writer;
    this.queue = queue;
  }

  /**
   * Asks {@code health} about each allocation as it stands in this commit, and stores the answers
   * that differ. Listeners are not told, so one of them may call this.
   */
  public void record(
      Commit commit, Collection<UUID> ids, Function<AssignedAllocation, ServiceHealth> health) {
    List<AllocationWriter.Edit> edits = new ArrayList<>();
    for (AssignedAllocation assigned : allocations.assigned(allocations.load(ids))) {
      Allocation after = assigned.allocation().withServices(health.apply(assigned));
      if (!after.services().equals(assigned.allocation().services())) {
        edits.add(
            new AllocationWriter.Edit(
                assigned.stored(), assigned.stored().changedBy(commit, after)));
      }
    }
    if (!edits.isEmpty()) {
      writer.store(commit, edits);
      queue.addAll(
          edits.stream().map(edit -> edit.after().incarnation()).toList(),
          Trigger.ALLOCATION_UPDATE,
          commit.now());
    }
  }
}
