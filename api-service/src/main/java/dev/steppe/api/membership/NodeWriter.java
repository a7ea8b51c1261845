package dev.steppe.api.membership;

import dev.steppe.api.allocation.AllocationWriter;
import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.node.LastDrain;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.store.Columns;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Documents;
import dev.steppe.api.store.Event;
import dev.steppe.api.store.Topic;
import dev.steppe.core.cluster.Node;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Writes a changed node within a commit, and sets off everything that follows from it. */
@Component
class NodeWriter {
  private final JdbcClient jdbc;
  private final Nodes nodes;
  private final EvaluationQueue queue;
  private final Allocations allocations;
  private final AllocationWriter allocationWriter;

  NodeWriter(
      JdbcClient jdbc,
      Nodes nodes,
      EvaluationQueue queue,
      Allocations allocations,
      AllocationWriter allocationWriter) {
    this.jdbc = jdbc;
    this.nodes = nodes;
    this.queue = queue;
    this.allocations = allocations;
    this.allocationWriter = allocationWriter;
  }

  void write(Commit commit, Node node, @Nullable LastDrain lastDrain) {
    StoredNode before = nodes.get(node.id());
    jdbc.sql(
            """
            UPDATE node SET state = :state::json, last_drain = :lastDrain::json, ready = :ready,
              draining = :draining, fleet_index = :index, modify_index = :index, modified_at = :now
            WHERE id = :id\
            """)
        .param("id", node.id())
        .param("state", Documents.write(node))
        .param("lastDrain", lastDrain == null ? null : Documents.write(lastDrain))
        .param("ready", node.status() == Node.Status.READY)
        .param("draining", node.drain() != null)
        .param("index", commit.index())
        .param("now", Columns.timestamp(commit.now()))
        .update();
    commit.touch(
        Topic.NODES, Topic.FLEET, Topic.CAPACITY, Topic.node(node.id()), Topic.work(node.id()));
    commit.announce(
        new Event(
            Event.Kind.NODE,
            eventType(before.node(), node),
            List.of(node.id().toString()),
            "",
            Documents.write(
                new StoredNode(node, lastDrain, before.createIndex(), commit.index()))));
    queue.addConcernedWith(node.id(), commit.now());
    allocationWriter.announce(commit, allocations.holdingResourcesOn(List.of(node.id())));
  }

  private static String eventType(Node before, Node after) {
    if (!Objects.equals(before.drain(), after.drain())) {
      return "NodeDrain";
    }
    if (before.eligible() != after.eligible()) {
      return "NodeEligibility";
    }
    return before.status() == after.status() ? "NodeRegistration" : "NodeEvent";
  }
}
