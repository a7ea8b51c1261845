package dev.steppe.api.membership;

import dev.steppe.api.node.LastDrain;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.store.Commits;
import dev.steppe.api.store.Refusal;
import dev.steppe.core.cluster.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** What an operator can do to a node. Each method returns the index of its commit. */
@Component
public class NodeOperations {
  private final Commits commits;
  private final Nodes nodes;
  private final NodeWriter writer;

  NodeOperations(Commits commits, Nodes nodes, NodeWriter writer) {
    this.commits = commits;
    this.nodes = nodes;
    this.writer = writer;
  }

  /**
   * Starts a drain, or changes the one under way. The node stays ineligible afterwards.
   *
   * @param deadline as in Nomad: zero for none, negative to stop everything at once
   */
  public long drain(
      UUID id, Duration deadline, boolean ignoreSystemJobs, Map<String, String> meta) {
    return commits.run(commit -> {
      StoredNode stored = nodes.get(id);
      Instant now = commit.now();
      LastDrain underWay = stored.node().drain() == null ? null : stored.lastDrain();
      LastDrain record =
          underWay == null
              ? new LastDrain(now, now, LastDrain.Status.DRAINING, meta)
              : underWay.then(LastDrain.Status.DRAINING, now, meta);
      Instant forceAt = deadline.isZero() ? null : deadline.isNegative() ? now : now.plus(deadline);
      var drain = new Node.Drain(record.startedAt(), forceAt, ignoreSystemJobs);
      writer.write(commit, stored.node().withEligible(false).withDrain(drain), record);
    });
  }

  public long cancelDrain(UUID id, boolean markEligible, Map<String, String> meta) {
    return commits.run(commit -> {
      StoredNode stored = nodes.get(id);
      Node node = stored.node();
      LastDrain record = stored.lastDrain();
      if (node.drain() != null && record != null) {
        record = record.then(LastDrain.Status.CANCELED, commit.now(), meta);
      }
      writer.write(
          commit, node.withDrain(null).withEligible(markEligible || node.eligible()), record);
    });
  }

  public long setEligible(UUID id, boolean eligible) {
    return commits.run(commit -> {
      StoredNode stored = nodes.get(id);
      if (eligible && stored.node().drain() != null) {
        throw new Refusal(
            Refusal.Kind.INVALID,
            "The node is draining, so it cannot be made eligible. End the drain first.");
      }
      writer.write(commit, stored.node().withEligible(eligible), stored.lastDrain());
    });
  }
}
