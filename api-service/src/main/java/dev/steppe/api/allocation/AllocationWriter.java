package dev.steppe.api.allocation;

import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.node.NodeListener;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.placement.Claim;
import dev.steppe.wire.protocol.Assignment;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Writes allocations within a commit, and sets off everything that follows from their change. */
@Component
public class AllocationWriter implements NodeListener {

  /** An allocation as the commit found it (null if it is new), and as it leaves it. */
  public record Edit(@Nullable StoredAllocation before, StoredAllocation after) {}

  private final JdbcTemplate jdbc;
  private final Allocations allocations;
  private final EvaluationQueue queue;

  // Looked up late, because a listener may itself record service health through this class.
  private final ObjectProvider<AllocationListener> listeners;

  AllocationWriter(
      JdbcTemplate jdbc,
      Allocations allocations,
      EvaluationQueue queue,
      ObjectProvider<AllocationListener> listeners) {
    this.jdbc = jdbc;
    this.allocations = allocations;
    this.queue = queue;
    this.listeners = listeners;
  }

  /** Stores the edits and tells the listeners. */
  public void write(Commit commit, List<Edit> edits) {
    store(commit, edits);
    announce(commit, edits.stream().map(Edit::after).toList());
  }

  @Override
  public void nodesChanged(Commit commit, List<Node> nodes) {
    List<UUID> ids = nodes.stream().map(Node::id).toList();
    queue.addConcernedWith(ids, commit.now());
    announce(commit, allocations.holdingResourcesOn(ids));
  }

  private void announce(Commit commit, List<StoredAllocation> changed) {
    if (!changed.isEmpty()) {
      List<AssignedAllocation> assigned = allocations.assigned(changed);
      listeners.orderedStream().forEach(listener -> listener.changed(commit, assigned));
    }
  }

  void store(Commit commit, List<Edit> edits) {
    if (edits.isEmpty()) {
      return;
    }
    AllocationRows.write(jdbc, commit, edits, edit -> changesClaim(edit) || isNewsToItsNode(edit));
    for (Edit edit : edits) {
      allocations.written(edit.after());
      touch(commit, edit);
      commit.announce(event(edit));
    }
    List<Edit> reclaimed = edits.stream().filter(AllocationWriter::changesClaim).toList();
    if (!reclaimed.isEmpty()) {
      commit.touch(Topic.FLEET);
    }
    if (reclaimed.stream().anyMatch(edit -> edit.before() != null)) {
      commit.touch(Topic.CAPACITY);
      queue.addBlocked(commit.now());
    }
  }

  private static void touch(Commit commit, Edit edit) {
    Allocation after = edit.after().allocation();
    StoredAllocation before = edit.before();
    commit.touch(Topic.ALLOCATIONS, Topic.job(after.job()), Topic.node(after.node()));
    if (before == null || before.status() != edit.after().status()) {
      commit.touch(Topic.JOBS);
    }
    if (isNewsToItsNode(edit)) {
      commit.touch(Topic.work(after.node()));
    }
  }

  /** A verdict on its health is not, and nor is what the node itself has reported. */
  private static boolean isNewsToItsNode(Edit edit) {
    StoredAllocation before = edit.before();
    Allocation after = edit.after().allocation();
    return before == null
        || before.allocation().withheld() != after.withheld()
        || !Assignment.of(before.allocation().withReport(after.report()), before.incarnation())
            .equals(Assignment.of(after, before.incarnation()));
  }

  private static Event event(Edit edit) {
    Allocation after = edit.after().allocation();
    List<String> keys =
        Stream.of(after.id(), after.job().id(), after.intent().deployment())
            .filter(Objects::nonNull)
            .map(Object::toString)
            .toList();
    return new Event(
        Event.Kind.ALLOCATION,
        edit.before() == null ? "AllocationCreated" : "AllocationUpdated",
        keys,
        after.job().namespace(),
        Documents.write(edit.after()));
  }

  private static boolean changesClaim(Edit edit) {
    return !claimOf(edit.before()).equals(claimOf(edit.after()));
  }

  private static Optional<Claim> claimOf(@Nullable StoredAllocation stored) {
    return Optional.ofNullable(stored)
        .map(StoredAllocation::allocation)
        .filter(Allocation::holdsResources)
        .map(Claim::of);
  }
}
