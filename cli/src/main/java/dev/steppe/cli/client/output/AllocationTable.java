package dev.steppe.cli.client.output;

import dev.steppe.wire.allocation.AllocationView;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Prints allocations, those that are wanted first. */
public final class AllocationTable {
  private static final Comparator<AllocationView> WANTED_FIRST =
      Comparator.comparing(AllocationView::desiredStatus)
          .thenComparing(AllocationView::createIndex, Comparator.reverseOrder())
          .thenComparing(AllocationView::name);

  private AllocationTable() {}

  public static void print(Screen screen, List<AllocationView> allocations) {
    Table.of(allocations, WANTED_FIRST)
        .column("ID", each -> screen.id(each.id()))
        .column("Node", AllocationView::nodeName)
        .column("Name", each -> each.name() + (isCanary(each) ? " (canary)" : ""))
        .column("Version", AllocationView::jobVersion)
        .column("Desired", AllocationView::desiredStatus)
        .column("Status", each -> Span.status(each.clientStatus()))
        .column(
            "Health", each -> Span.status(each.desiredStatus().equals("run") ? health(each) : ""))
        .column("Created", each -> Phrases.ago(each.createTime()))
        .print(screen, "No allocations.");
  }

  /** "healthy", "unhealthy", or empty while there is no verdict. */
  public static String health(AllocationView allocation) {
    return Optional.ofNullable(allocation.deploymentStatus())
        .map(AllocationView.DeploymentStatus::healthy)
        .map(healthy -> healthy ? "healthy" : "unhealthy")
        .orElse("");
  }

  public static boolean isCanary(AllocationView allocation) {
    return allocation.deploymentStatus() != null && allocation.deploymentStatus().canary();
  }
}
