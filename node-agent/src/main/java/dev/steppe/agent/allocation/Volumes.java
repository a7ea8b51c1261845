package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.job.Volume;
import dev.steppe.jobspec.job.VolumeMount;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds on the node the host volumes that a task mounts. */
final class Volumes {
  private Volumes() {}

  /** Leaves out what the node no longer has, since a task that runs must still be adopted. */
  static List<Mount> mountsOf(TaskRun run, NodeProfile node, Environment environment) {
    List<Mount> mounts = new ArrayList<>();
    for (VolumeMount mount : run.task().volumeMounts()) {
      Volume wanted = wanted(run, mount);
      NodeProfile.HostVolume offered = node.hostVolumes().get(wanted.source());
      if (offered != null) {
        mounts.add(
            new Mount(
                Path.of(offered.path()),
                Path.of("/", environment.interpolate(mount.destination())).normalize().toString(),
                mount.readOnly() || wanted.readOnly() || offered.readOnly()));
      }
    }
    return mounts;
  }

  static void requireAll(TaskRun run, NodeProfile node) throws StartException {
    for (VolumeMount mount : run.task().volumeMounts()) {
      String source = wanted(run, mount).source();
      NodeProfile.HostVolume offered = node.hostVolumes().get(source);
      if (offered == null || !Files.exists(Path.of(offered.path()))) {
        throw StartException.permanent(
            "The node no longer has the volume \"%s\"".formatted(source));
      }
    }
  }

  private static Volume wanted(TaskRun run, VolumeMount mount) {
    return run.group().volumes().stream()
        .filter(volume -> volume.name().equals(mount.volume()))
        .findFirst()
        .orElseThrow();
  }
}
