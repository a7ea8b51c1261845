package dev.steppe.api.node;

import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.Node;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Writes changed nodes within a commit, and sets off everything that follows. */
@Component
public class NodeWriter {
  private final Nodes nodes;
  private final List<NodeListener> listeners;

  NodeWriter(Nodes nodes, List<NodeListener> listeners) {

    this.nodes = nodes;
    this.listeners = listeners;
  }

  private record Edit(StoredNode before, Node after, @Nullable LastDrain lastDrain) {}

  public void write(Commit commit, Node node, @Nullable LastDrain lastDrain) {
    write(commit, List.of(new Edit(nodes.get(node.id()), node, lastDrain)), false);
  }

  /** In a few statements, since a whole datacenter can fall silent, or come back. */
  void mark(Commit commit, List<UUID> ids, Node.Status status) {
    List<Edit> edits =
        nodes.findAll(ids).stream()
            .filter(stored -> stored.node().status() != status)
            .map(stored ->
                new Edit(
                    stored, stored.node().withStatus(status, commit.now()), stored.lastDrain()))
            .toList();
    if (!edits.isEmpty()) {
      write(commit, edits, false);
    }
  }

  /** Takes the node out of the fleet, so that the scheduler counts its allocations as lost. */
  void purge(Commit commit, StoredNode stored) {
    Node gone = stored.node().withStatus(Node.Status.DOWN, commit.now()).withDrain(null);
    write(commit, List.of(new Edit(stored, gone, null)), true);
  }

  private void write(Commit commit, List<Edit> edits, boolean purged) {
    edits.forEach(edit -> queue(commit, edit, purged));
    commit.flush();
    List<Node> changed = edits.stream().map(Edit::after).toList();
    listeners.forEach(listener -> listener.nodesChanged(commit, changed));
  }

  private static void queue(Commit commit, Edit edit, boolean purged) {
    StoredNode before = edit.before();
    Node node = edit.after();
    LastDrain lastDrain = edit.lastDrain();
    commit.queue(
        """
        UPDATE node SET state = ?::json, last_drain = ?::json, ready = ?, draining = ?, purged = ?,
          modify_index = ?, modified_at = ? WHERE id = ?\
        """,
        Documents.write(node),
        lastDrain == null ? null : Documents.write(lastDrain),
        node.status() == Node.Status.READY,
        node.drain() != null,
        purged,
        commit.index(),
        Columns.timestamp(commit.now()),
        node.id());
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
