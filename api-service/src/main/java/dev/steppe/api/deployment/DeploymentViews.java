package dev.steppe.api.deployment;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.problem.ProblemView;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/** Puts deployments into Nomad's shape. */
public final class DeploymentViews {
  private DeploymentViews() {}

  /** Without what its tasks wrote. */
  public static DeploymentView of(Stored<Deployment> stored) {
    return of(stored, _ -> false);
  }

  static DeploymentView of(Stored<Deployment> stored, Predicate<String> readsLogsIn) {
    Deployment deployment = stored.value();
    Map<String, DeploymentView.DeploymentGroup> groups = new TreeMap<>();
    deployment.groups().forEach((name, group) -> groups.put(name, of(group)));
    return new DeploymentView(
        deployment.id().toString(),
        deployment.job().namespace(),
        deployment.job().id(),
        deployment.version(),
        deployment.status().wireName(),
        deployment.description(),
        groups,
        deployment.revertedTo(),
        ProblemView.of(deployment.causes(), readsLogsIn),
        stored.createIndex(),
        stored.modifyIndex(),
        WireJson.unixNanos(stored.createdAt()),
        WireJson.unixNanos(stored.modifiedAt()));
  }

  private static DeploymentView.DeploymentGroup of(Deployment.Group group) {
    Deployment.Counts counts = group.counts();
    return new DeploymentView.DeploymentGroup(
        group.autoRevert(),
        group.autoPromote(),
        group.promoted(),
        group.progressDeadline().toNanos(),
        group.requireProgressBy(),
        group.desiredCanaries(),
        counts.canaries().stream().map(UUID::toString).toList(),
        counts.desiredTotal(),
        counts.placed(),
        counts.healthy(),
        counts.unhealthy());
  }
}
