package dev.steppe.api.node;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What an operator can do to a node. Each method returns the index of its commit. */
@Component
public class NodeOperations {
  private final Commits commits;
  private final Nodes nodes;
  private final NodeWriter writer;
  private final AuditTrail audit;

  NodeOperations(Commits commits, Nodes nodes, NodeWriter writer, AuditTrail audit) {
    this.audit = audit;
    this.commits = commits;
    this.nodes = nodes;
    this.writer = writer;
  }

  /**
   * Starts a drain of each node, or changes the one under way. They stay ineligible afterwards. It
   * is one commit, so nothing moves from one of them to another.
   *
   * @param deadline as in Nomad: zero for none, negative to stop everything at once
   */
  public long drain(
      List<UUID> ids, Duration deadline, boolean ignoreSystemJobs, Map<String, String> meta) {
    return commits.run(commit -> {
      Instant now = commit.now();
      Instant forceAt = deadline.isZero() ? null : deadline.isNegative() ? now : now.plus(deadline);
      for (StoredNode stored : ids.stream().distinct().map(nodes::get).toList()) {
        LastDrain underWay = stored.node().drain() == null ? null : stored.lastDrain();
        LastDrain record =
            underWay == null
                ? new LastDrain(now, now, LastDrain.Status.DRAINING, meta)
                : underWay.then(LastDrain.Status.DRAINING, now, meta);
        var drain = new Node.Drain(record.startedAt(), forceAt, ignoreSystemJobs);
        write(commit, "drain", stored, stored.node().withEligible(false).withDrain(drain), record);
      }
    });
  }

  public long drain(
      UUID id, Duration deadline, boolean ignoreSystemJobs, Map<String, String> meta) {
    return drain(List.of(id), deadline, ignoreSystemJobs, meta);
  }

  public long cancelDrain(UUID id, boolean markEligible, Map<String, String> meta) {
    return commits.run(commit -> {
      StoredNode stored = nodes.get(id);
      Node node = stored.node();
      LastDrain record = stored.lastDrain();
      if (node.drain() != null && record != null) {
        record = record.then(LastDrain.Status.CANCELED, commit.now(), meta);
      }
      write(
          commit,
          "cancel-drain",
          stored,
          node.withDrain(null).withEligible(markEligible || node.eligible()),
          record);
    });
  }

  public long setEligible(UUID id, boolean eligible) {
    return commits.run(commit -> {
      StoredNode stored = nodes.get(id);
      if (eligible && stored.node().drain() != null) {
        throw Refusal.invalid(
            "The node is draining, so it cannot be made eligible. End the drain first.");
      }
      write(
          commit,
          "set-eligibility",
          stored,
          stored.node().withEligible(eligible),
          stored.lastDrain());
    });
  }

  /** Forgets a node. Its secret then opens nothing, and it needs a join token to come back. */
  public long purge(UUID id) {
    return commits.run(commit -> {
      StoredNode stored = nodes.get(id);
      writer.purge(commit, stored);
      audit.record(
          commit,
          new AuditEvent(
              AuditEvent.Kind.NODE,
              "purge",
              "",
              id.toString(),
              stored.node().profile().name(),
              List.of()));
    });
  }

  private void write(
      Commit commit, String verb, StoredNode before, Node after, @Nullable LastDrain lastDrain) {
    if (after.equals(before.node()) && Objects.equals(lastDrain, before.lastDrain())) {
      return;
    }
    writer.write(commit, after, lastDrain);
    List<AuditEvent.Edit> changes = AuditEvent.Edit.between(fields(before.node()), fields(after));
    if (!changes.isEmpty()) {
      audit.record(
          commit,
          new AuditEvent(
              AuditEvent.Kind.NODE,
              verb,
              "",
              after.id().toString(),
              after.profile().name(),
              changes));
    }
  }

  private static Map<String, String> fields(Node node) {
    Node.Drain drain = node.drain();
    String draining =
        drain == null
            ? ""
            : Objects.toString(drain.forceAt(), "no deadline")
                + (drain.ignoreSystemJobs() ? ", sparing system jobs" : "");
    return Map.of("eligible", Boolean.toString(node.eligible()), "drain", draining);
  }
}
