package dev.steppe.cli.importing;

import static dev.steppe.cli.importing.NomadCluster.path;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobHcl;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.job.Submission;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.WireJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A job as Nomad has it.
 *
 * @param job as it would run here, whether or not Nomad has stopped it
 * @param versions those that Nomad has kept, newest first
 * @param notes what its owner should know before it moves
 */
record NomadJob(Job job, Submission source, List<JsonNode> versions, List<String> notes) {

  /** Empty if Nomad has no such job. */
  static Optional<NomadJob> read(NomadCluster nomad, String namespace, String id) {
    List<JsonNode> versions = versions(nomad, namespace, id);
    if (versions.isEmpty()) {
      return Optional.empty();
    }
    JsonNode newest = versions.getFirst();
    Job job = parse(newest);
    Submission source =
        nomad
            .find(
                path(
                    "job/%s/submission?namespace=%s&version=%s",
                    id, namespace, newest.path("Version").asLong()))
            .map(json -> WireJson.client().treeToValue(json, Submission.class))
            .filter(found -> found.source() != null && !found.source().isEmpty())
            .orElse(null);
    List<String> notes = new ArrayList<>();
    if (source == null) {
      notes.add("Nomad has no source for it, so one is written from the job.");
      source = new Submission(JobHcl.render(job), "hcl2", Map.of(), "");
    }
    if (!newest.path("Region").asString().equals(job.region())) {
      notes.add("Its region becomes \"global\". Take `region` out of its file.");
    }
    return Optional.of(new NomadJob(job, source, versions, notes));
  }

  static List<JsonNode> versions(NomadCluster nomad, String namespace, String id) {
    return nomad.find(path("job/%s/versions?namespace=%s", id, namespace)).stream()
        .flatMap(answer -> answer.path("Versions").valueStream())
        .toList();
  }

  /** A job of either cluster, as it is while it runs. */
  static Job parse(JsonNode json) {
    return JobReader.read(
        ((ObjectNode) json).deepCopy().put("Stop", false).put("Region", "global"));
  }

  static JobDocument document(Job job, boolean stopped) {
    return new JobDocument(JobJson.toNomad(job).put("Stop", stopped));
  }

  static RegisterRequest request(Job job, boolean stopped, Submission source, long checkIndex) {
    return new RegisterRequest(
        document(job, stopped), source, true, checkIndex, false, false, 0, null);
  }

  boolean stopped() {
    return versions.getFirst().path("Stop").asBoolean();
  }

  long version() {
    return versions.getFirst().path("Version").asLong();
  }

  /** The fields in which another job differs, without their values. */
  List<String> differences(Job other) {
    return JobDiff.between(other, job).changes().stream().map(Change::path).toList();
  }

  /** Whether Nomad has had just this job, so that a copy of it holds nobody's edits. */
  boolean hasBeen(Job other) {
    for (JsonNode version : versions) {
      try {
        if (JobDiff.between(other, parse(version)).changes().isEmpty()) {
          return true;
        }
      } catch (DiagnosticsException _) {
        // What Steppe cannot read it has not copied.
      }
    }
    return false;
  }
}
