package dev.steppe.cli.importing;

import dev.steppe.client.SteppeClient;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Volume;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a job's own text says about how it can move. */
final class HandOverRules {
  private HandOverRules() {}

  /** Why the job must not run in both clusters at once, if so. */
  static Optional<String> whyAlone(Job job, NomadCluster nomad, SteppeClient api) {
    if (job.isParent()) {
      return Optional.of(job.periodic() != null ? "it is periodic" : "it is parameterized");
    }
    if (job.type().runsToCompletion()) {
      return Optional.of("it is a batch job");
    }
    return whyExclusive(job, nomad, api);
  }

  /** What one of its instances holds that no other may. */
  static Optional<String> whyExclusive(Job job, NomadCluster nomad, SteppeClient api) {
    for (TaskGroup group : job.groups()) {
      for (Volume volume : group.volumes()) {
        if (isExclusive(volume)) {
          return Optional.of("volume \"%s\" is not for sharing".formatted(volume.source()));
        }
      }
      if (group.disconnect() != null && !group.disconnect().replace()) {
        return Optional.of("group \"%s\" has disconnect.replace = false".formatted(group.name()));
      }
    }
    return job.groups().stream()
        .flatMap(group -> group.networks().stream())
        .flatMap(network -> network.ports().stream())
        .filter(port -> port.staticPort() != 0 && !port.ignoreCollision())
        .findFirst()
        .filter(_ -> sharesAMachine(nomad, api))
        .map(port ->
            "port %d is static, and the clusters share a machine".formatted(port.staticPort()));
  }

  /** What a hand-over cannot carry, or cannot make safe. */
  static List<String> cautions(Job job) {
    Set<String> cautions = new LinkedHashSet<>();
    if (job.groups().stream()
        .flatMap(it -> it.tasks().stream())
        .anyMatch(it -> it.csiPlugin() != null)) {
      cautions.add(
          "Both clusters need a CSI plugin. Run `steppe job start JOB` now, and hand it over last.");
    } else if (job.type() == JobType.SYSTEM) {
      cautions.add("It leaves all of Nomad's nodes, whatever still runs on them.");
    }
    for (TaskGroup group : job.groups()) {
      if (group.ephemeralDisk().sticky() || group.ephemeralDisk().migrate()) {
        cautions.add("The data on its sticky disk stays in Nomad.");
      }
      group.volumes().stream()
          .filter(volume -> !volume.isCsi() && volume.writes())
          .forEach(volume ->
              cautions.add(
                  "It needs the data of host volume \"%s\", which is not copied between machines."
                      .formatted(volume.source())));
      boolean delays = group.shutdownDelay().isPositive();
      boolean anyDelays = group.tasks().stream().anyMatch(it -> it.shutdownDelay().isPositive());
      group.services().forEach(service -> caution(service, delays || anyDelays, cautions));
      for (Task task : group.tasks()) {
        task.services()
            .forEach(it -> caution(it, delays || task.shutdownDelay().isPositive(), cautions));
      }
    }
    return List.copyOf(cautions);
  }

  private static void caution(Service service, boolean delays, Set<String> cautions) {
    if (service.provider() == Service.Provider.NOMAD) {
      cautions.add(
          "Service \"%s\" is not in Consul, so whatever finds it through Nomad will lose it."
              .formatted(service.name()));
    } else if (!delays) {
      cautions.add(
          "Service \"%s\" has no shutdown_delay, so requests may fail as Nomad stops it."
              .formatted(service.name()));
    }
  }

  static boolean isExclusive(Volume volume) {
    return volume.isCsi()
        ? !volume.mode().spansNodes() || (volume.writes() && !volume.mode().allowsManyWriters())
        : volume.writes() && !volume.accessMode().equals("single-node-multi-writer");
  }

  private static boolean sharesAMachine(NomadCluster nomad, SteppeClient api) {
    Set<String> ours = new HashSet<>();
    api.nodes().list().get().forEach(node -> ours.addAll(List.of(node.name(), node.address())));
    return nomad.list("nodes").stream()
        .filter(node -> !node.path("Status").asString().equals("down"))
        .anyMatch(node ->
            ours.contains(node.path("Name").asString())
                || ours.contains(node.path("Address").asString()));
  }
}
