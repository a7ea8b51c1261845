package dev.steppe.api.node;

import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.Node;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Writes a changed node within a commit, and sets off everything that follows from it. */
@Component
public class NodeWriter {
  private final JdbcClient jdbc;
  private final Nodes nodes;
  private final List<NodeListener> listeners;

  NodeWriter(JdbcClient jdbc, Nodes nodes, List<NodeListener> listeners) {
    this.jdbc = jdbc;
    this.nodes = nodes;
    this.listeners = listeners;
  }

  public void write(Commit commit, Node node, @Nullable LastDrain lastDrain) {
    write(commit, nodes.get(node.id()), node, lastDrain, false);
  }

  /** Takes the node out of the fleet, so that the scheduler counts its allocations as lost. */
  void purge(Commit commit, StoredNode stored) {
    write(
        commit,
        stored,
        stored.node().withStatus(Node.Status.DOWN, commit.now()).withDrain(null),
        null,
        true);
  }

  private void write(
      Commit commit, StoredNode before, Node node, @Nullable LastDrain lastDrain, boolean purged) {
    jdbc.sql(
            """
            UPDATE node SET state = :state::json, last_drain = :lastDrain::json, ready = :ready,
              draining = :draining, purged = :purged,  modify_index = :index, modified_at = :now
            WHERE id = :id\
            """)
        .param("id", node.id())
        .param("state", Documents.write(node))
        .param("lastDrain", lastDrain == null ? null : Documents.write(lastDrain))
        .param("ready", node.status() == Node.Status.READY)
        .param("draining", node.drain() != null)
        .param("purged", purged)
        .param("index", commit.index())
        .param("now", Columns.timestamp(commit.now()))
        .update();
    commit.touch(
        Topic.NODES, Topic.FLEET, Topic.CAPACITY, Topic.node(node.id()), Topic.work(node.id()));
    commit.announce(
        new Event(
            Event.Kind.NODE,
            purged ? "NodeDeregistration" : eventType(before.node(), node),
            List.of(node.id().toString()),
            "",
            Documents.write(
                new StoredNode(node, lastDrain, before.createIndex(), commit.index()))));
    listeners.forEach(listener -> listener.nodeChanged(commit, node.id()));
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
