package dev.steppe.ui.deployment;

import dev.steppe.core.cluster.Deployment;
import dev.steppe.ui.page.Links;
import java.util.List;

/** A deployment at a glance. {@code status} also tells one that waits for an operator. */
public record DeploymentLine(
    String href, long version, String status, String description, int healthy, int wanted) {

  public static DeploymentLine of(Deployment deployment) {
    List<Deployment.Counts> counts =
        deployment.groups().values().stream().map(Deployment.Group::counts).toList();
    return new DeploymentLine(
        Links.deployment(deployment.id()),
        deployment.version(),
        deployment.waitsForOperator() ? "promotable" : deployment.status().wireName(),
        deployment.description(),
        counts.stream().mapToInt(Deployment.Counts::healthy).sum(),
        counts.stream().mapToInt(Deployment.Counts::desiredTotal).sum());
  }
}
