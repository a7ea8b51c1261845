package dev.steppe.cli.client.rollout;

import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.ProblemText;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.deployment.DeploymentView;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Prints deployments. */
public final class DeploymentText {
  private DeploymentText() {}

  public static void list(Screen screen, List<DeploymentView> deployments) {
    Table.of(deployments, Comparator.comparingLong(DeploymentView::createIndex).reversed())
        .column("ID", each -> screen.id(each.id()))
        .column("Job ID", DeploymentView::jobId)
        .column("Job Version", DeploymentView::jobVersion)
        .column("Status", each -> Span.status(each.status()))
        .column("Description", DeploymentView::statusDescription)
        .print(screen, "No deployments.");
  }

  public static void detail(Screen screen, DeploymentView deployment) {
    new KeyValues()
        .add("ID", screen.id(deployment.id()))
        .add("Job ID", deployment.jobId())
        .add("Job Version", deployment.jobVersion())
        .add("Status", Span.status(deployment.status()))
        .add("Description", deployment.statusDescription())
        .print(screen);
    screen.line();
    Table.of(deployment.taskGroups().entrySet())
        .column("Task Group", Map.Entry::getKey)
        .column("Desired", group -> group.getValue().desiredTotal())
        .column("Canaries", group -> canaries(group.getValue()))
        .column("Placed", group -> group.getValue().placedAllocs())
        .column("Healthy", group -> group.getValue().healthyAllocs())
        .column("Unhealthy", group -> group.getValue().unhealthyAllocs())
        .column("Auto Revert", group -> group.getValue().autoRevert())
        .column("Progress Deadline", group -> deadline(group.getValue()))
        .print(screen);
    if (!deployment.causes().isEmpty()) {
      screen.heading("Why It Failed");
      new ProblemText(screen).print(deployment.causes());
    }
  }

  private static String canaries(DeploymentView.DeploymentGroup group) {
    return group.desiredCanaries()
        + (group.desiredCanaries() > 0 && group.promoted() ? " (promoted)" : "");
  }

  private static String deadline(DeploymentView.DeploymentGroup group) {
    return group.requireProgressBy() == null ? "" : Phrases.time(group.requireProgressBy());
  }
}
