package dev.steppe.cli.client.rollout;

import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.deployment.DeploymentView;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Prints deployments. */
public final class DeploymentText {
  private DeploymentText() {}

  public static void list(Screen screen, List<DeploymentView> deployments) {
    Table table = Table.of("ID", "Job ID", "Job Version", "Status", "Description");
    deployments.stream()
        .sorted(Comparator.comparingLong(DeploymentView::createIndex).reversed())
        .forEach(each ->
            table.row(
                screen.id(each.id()),
                each.jobId(),
                each.jobVersion(),
                Span.status(each.status()),
                each.statusDescription()));
    table.print(screen, "No deployments.");
  }

  public static void detail(Screen screen, DeploymentView deployment) {
    Table.facts()
        .fact("ID", screen.id(deployment.id()))
        .fact("Job ID", deployment.jobId())
        .fact("Job Version", deployment.jobVersion())
        .fact("Status", Span.status(deployment.status()))
        .fact("Description", deployment.statusDescription())
        .print(screen);
    screen.line();
    Table groups =
        Table.of(
            "Task Group",
            "Desired",
            "Canaries",
            "Placed",
            "Healthy",
            "Unhealthy",
            "Auto Revert",
            "Progress Deadline");
    deployment
        .taskGroups()
        .forEach((name, group) ->
            groups.row(
                name,
                group.desiredTotal(),
                group.desiredCanaries()
                    + (group.desiredCanaries() > 0 && group.promoted() ? " (promoted)" : ""),
                group.placedAllocs(),
                group.healthyAllocs(),
                group.unhealthyAllocs(),
                group.autoRevert(),
                Optional.ofNullable(group.requireProgressBy()).map(Phrases::time).orElse("")));
    groups.print(screen);
  }
}
