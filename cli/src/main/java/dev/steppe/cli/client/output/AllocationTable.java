package dev.steppe.cli.client.output;

import dev.steppe.wire.allocation.AllocationView;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Prints allocations, those that are wanted first. */
public final class AllocationTable {
  private AllocationTable() {}

  public static void print(Screen screen, List<AllocationView> allocations) {
    Table table =
        Table.of("ID", "Node", "Name", "Version", "Desired", "Status", "Health", "Created");
    allocations.stream()
        .sorted(
            Comparator.comparing(AllocationView::desiredStatus)
                .thenComparing(AllocationView::createIndex, Comparator.reverseOrder())
                .thenComparing(AllocationView::name))
        .forEach(each ->
            table.row(
                screen.id(each.id()),
                each.nodeName(),
                each.name() + (isCanary(each) ? " (canary)" : ""),
                each.jobVersion(),
                each.desiredStatus(),
                Span.status(each.clientStatus()),
                Span.status(each.desiredStatus().equals("run") ? health(each) : ""),
                Phrases.ago(each.createTime())));
    table.print(screen, "No allocations.");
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
