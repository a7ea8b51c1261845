package dev.steppe.api.allocation;

import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.store.Commits;
import dev.steppe.core.cluster.Report;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Takes in what nodes say about their allocations. */
@Component
public class Reports {
  private final Commits commits;
  private final Allocations allocations;
  private final AllocationWriter writer;
  private final EvaluationQueue queue;

  Reports(
      Commits commits, Allocations allocations, AllocationWriter writer, EvaluationQueue queue) {
    this.commits = commits;
    this.allocations = allocations;
    this.writer = writer;
    this.queue = queue;
  }

  /** Stores the reports that are news. One about another node's allocation, or none's, is not. */
  public void record(UUID node, Map<UUID, Report> reports) {
    if (news(node, reports).isEmpty()) {
      return;
    }
    commits.run(commit -> {
      List<StoredAllocation> reported = news(node, reports);
      writer.write(
          commit,
          reported.stream()
              .map(before -> {
                Report report = Objects.requireNonNull(reports.get(before.id()));
                return new AllocationWriter.Edit(
                    before, before.changedBy(commit, before.allocation().withReport(report)));
              })
              .toList());
      queue.addAll(
          reported.stream().map(StoredAllocation::incarnation).toList(),
          Trigger.ALLOCATION_UPDATE,
          commit.now());
    });
  }

  private List<StoredAllocation> news(UUID node, Map<UUID, Report> reports) {
    return allocations.load(reports.keySet()).stream()
        .filter(stored -> stored.allocation().node().equals(node))
        .filter(stored ->
            supersedes(
                Objects.requireNonNull(reports.get(stored.id())), stored.allocation().report()))
        .toList();
  }

  /** An ended allocation stays ended: its share of the node may already be another's. */
  private static boolean supersedes(Report report, Report known) {
    return report.sequence() > known.sequence()
        && (report.status().ended() || !known.status().ended());
  }
}
