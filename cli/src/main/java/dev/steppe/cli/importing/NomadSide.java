package dev.steppe.cli.importing;

import static dev.steppe.cli.importing.NomadCluster.path;

import dev.steppe.client.ClientException;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Volume;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One job in Nomad, as it is at the moment of each call. */
record NomadSide(NomadCluster nomad, String namespace, String id) {
  /** The tasks of an allocation that is "unknown" may well be running. */
  static final Set<String> ENDED = Set.of("complete", "failed", "lost");

  /** Also if Nomad has forgotten it. */
  boolean isStopped() {
    return nomad.find(route("")).map(job -> job.path("Stop").asBoolean()).orElse(true);
  }

  long version() {
    return nomad.get(route("")).path("Version").asLong();
  }

  /** Refuses a job that starting here would promote, or would make do its work again. */
  void requireSettled(Job job) {
    if (!job.parentId().isEmpty()) {
      throw new ClientException(
          "Job \"%s\" was launched by \"%s\". Hand that one over.".formatted(id, job.parentId()));
    }
    long version = version();
    String deployment =
        nomad
            .find(route("/deployment"))
            .filter(latest -> latest.path("JobVersion").asLong() == version)
            .map(latest -> latest.path("Status").asString())
            .orElse("successful");
    if (!deployment.equals("successful")) {
      throw new ClientException(
          "Nomad's deployment of \"%s\" is %s, so its newest version may not be the one that serves. Let it finish, or revert it, first."
              .formatted(id, deployment));
    }
    if (job.type().runsToCompletion()
        && !job.isParent()
        && (nomad.get(route("")).path("Status").asString().equals("dead")
            || nomad.list(route("/allocations")).stream()
                .filter(each -> each.path("JobVersion").asLong() == version)
                .anyMatch(each -> each.path("ClientStatus").asString().equals("complete")))) {
      throw new ClientException(
          "Job \"%s\" has done some or all of its work in Nomad, and would do it again here. Leave it there."
              .formatted(id));
    }
  }

  /** Without a purge, so that it can be started again. */
  void stop() {
    nomad.write("DELETE", route(""), Map.of());
  }

  /** Goes back to the last version that ran, with its counts and its source. */
  void start() {
    List<JsonNode> versions = NomadJob.versions(nomad, namespace, id);
    JsonNode last =
        versions.stream()
            .filter(version -> !version.path("Stop").asBoolean())
            .findFirst()
            .orElseThrow(
                () -> new ClientException("Nomad has forgotten job \"%s\".".formatted(id)));
    nomad.write(
        "PUT",
        route("/revert"),
        Map.of(
            "JobID", id,
            "JobVersion", last.path("Version"),
            "EnforcePriorVersion", versions.getFirst().path("Version")));
  }

  boolean launchesHaveEnded() {
    return children().allMatch(child -> child.path("Status").asString().equals("dead"));
  }

  /** Nomad detaches a CSI volume some time after its allocation has ended. */
  boolean hasReleasedVolumes(Job job) {
    List<Volume> volumes =
        job.groups().stream()
            .flatMap(group -> group.volumes().stream())
            .filter(Volume::isCsi)
            .toList();
    if (volumes.isEmpty()) {
      return true;
    }
    Set<String> allocations =
        nomad.list(route("/allocations")).stream()
            .map(each -> each.path("ID").asString())
            .collect(Collectors.toSet());
    return volumes.stream()
        .map(it -> path("volumes?type=csi&namespace=%s&prefix=%s", namespace, it.source()))
        .flatMap(list -> nomad.list(list).stream())
        .map(it ->
            nomad.get(path("volume/csi/%s?namespace=%s", it.path("ID").asString(), namespace)))
        .flatMap(volume -> Stream.of(volume.path("WriteAllocs"), volume.path("ReadAllocs")))
        .flatMap(claims -> claims.propertyNames().stream())
        .noneMatch(allocations::contains);
  }

  /** The time for which Nomad last launched it. */
  Instant lastLaunch() {
    return children()
        .map(child -> child.path("ID").asString().substring(id.length()))
        .filter(suffix -> suffix.matches("/periodic-\\d{1,12}"))
        .map(suffix -> Instant.ofEpochSecond(Long.parseLong(suffix.replaceAll("\\D", ""))))
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }

  boolean hasEnded() {
    return nomad.list(route("/allocations")).stream()
        .allMatch(each -> ENDED.contains(each.path("ClientStatus").asString()));
  }

  private Stream<JsonNode> children() {
    return nomad.list(path("jobs?namespace=%s&prefix=%s", namespace, id + "/")).stream()
        .filter(stub -> stub.path("ParentID").asString("").equals(id));
  }

  private String route(String ending) {
    return path("job/%s" + ending + "?namespace=%s", id, namespace);
  }
}
