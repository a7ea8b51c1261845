package dev.steppe.api.deployment;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.json.WireJson;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Puts deployments into Nomad's shape. */
public final class DeploymentViews {
  private DeploymentViews() {}

  public static DeploymentView of(Stored<Deployment> stored) {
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
