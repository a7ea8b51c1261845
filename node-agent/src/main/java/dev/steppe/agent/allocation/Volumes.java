package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.job.Volume;
import dev.steppe.jobspec.job.VolumeMount;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds on the node the host volumes that a task mounts. */
final class Volumes {
  private Volumes() {}

  /** Leaves out what the node no longer has, since a task that runs must still be adopted. */
  static List<Mount> mountsOf(TaskRun run, NodeProfile node, Environment environment) {
    List<Mount> mounts = new ArrayList<>();
    for (VolumeMount mount : run.task().volumeMounts()) {
      Volume wanted = wanted(run, mount);
      offered(run, wanted, node)
          .ifPresent(found ->
              mounts.add(
                  Mount.of(
                      Path.of(found.path()),
                      mount,
                      environment,
                      found.readOnly() || !wanted.writes())));
    }
    return mounts;
  }

  static void requireAll(TaskRun run, NodeProfile node) throws StartException {
    for (VolumeMount mount : run.task().volumeMounts()) {
      Volume wanted = wanted(run, mount);
      if (!wanted.isCsi()
          && offered(run, wanted, node)
              .filter(found -> Files.exists(Path.of(found.path())))
              .isEmpty()) {
        throw StartException.permanent(
            "The node no longer has the volume \"%s\""
                .formatted(wanted.sourceFor(run.allocation().slot())));
      }
    }
  }

  private static Optional<NodeProfile.HostVolume> offered(
      TaskRun run, Volume wanted, NodeProfile node) {
    if (wanted.isCsi()) {
      return Optional.empty();
    }
    return run.allocation()
        .intent()
        .grant()
        .volume(wanted.name())
        .filter(claim -> claim.kind() == VolumeClaim.Kind.DYNAMIC)
        .map(claim -> new NodeProfile.HostVolume(claim.path(), false))
        .or(() ->
            Optional.ofNullable(node.hostVolumes().get(wanted.sourceFor(run.allocation().slot()))));
  }

  private static Volume wanted(TaskRun run, VolumeMount mount) {
    return run.group().volumes().stream()
        .filter(volume -> volume.name().equals(mount.volume()))
        .findFirst()
        .orElseThrow();
  }
}
