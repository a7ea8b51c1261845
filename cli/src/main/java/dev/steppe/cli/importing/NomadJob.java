package dev.steppe.cli.importing;

import static dev.steppe.cli.importing.NomadCluster.path;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.hcl.Inputs;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Source;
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
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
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

  /** What Nomad adds to or drops from a job as it stores it, and only the source can tell. */
  private static final Pattern REWRITTEN_BY_NOMAD =
      Pattern.compile(
          """
          group\\["[^"]*"](\\.(task|service)\\["[^"]*"])*\\.(
              constraint\\["\\$\\{attr\\.(consul|vault|nomad)\\.version} .*
            | identity(\\.aud|\\["vault_[^"]*"]) | vault\\.policies | resources\\.disk | task | disconnect)
          """,
          Pattern.COMMENTS);

  /** Empty if Nomad has no such job. */
  static Optional<NomadJob> read(NomadCluster nomad, String namespace, String id) {
    List<JsonNode> versions = versions(nomad, namespace, id);
    if (versions.isEmpty()) {
      return Optional.empty();
    }
    String version = versions.getFirst().path("Version").asString();
    Optional<Submission> source =
        nomad
            .find(path("job/%s/submission?namespace=%s&version=%s", id, namespace, version))
            .map(json -> WireJson.client().treeToValue(json, Submission.class))
            .filter(found -> found.source() != null && !found.source().isEmpty());
    return Optional.of(of(versions, source.orElse(null)));
  }

  static NomadJob of(List<JsonNode> versions, @Nullable Submission source) {
    JsonNode newest = versions.getFirst();
    Job stored = parse(newest);
    List<String> notes = new ArrayList<>();
    if (!newest.path("Region").asString().equals(stored.region())) {
      notes.add("Its region becomes \"global\". Take `region` out of its file.");
    }
    if (newest.findValuesAsString("Name").stream()
        .anyMatch(it -> it.matches("consul(-service)?_.+"))) {
      notes.add("It reaches Consul with its node's tokens here, and not with an identity.");
    }
    if (source == null) {
      notes.add("Nomad has no source for it, so one is written from the job.");
      var rendered = new Submission(JobHcl.render(stored), "hcl2", Map.of(), "");
      return new NomadJob(stored, rendered, versions, notes);
    }
    Job written = written(source, stored).orElse(stored);
    List<String> drift = differences(written, stored);
    if (!drift.isEmpty()) {
      notes.add(
          "It is copied as it runs, which its source does not say in %s."
              .formatted(String.join(", ", drift)));
    }
    return new NomadJob(drift.isEmpty() ? written : stored, source, versions, notes);
  }

  /** What the source says. Empty if it reads files, for those are on whatever machine sent it. */
  private static Optional<Job> written(Submission source, Job stored) {
    List<String> flags = new ArrayList<>();
    Objects.requireNonNullElse(source.variableFlags(), Map.<String, String>of())
        .forEach((name, value) -> flags.add(name + "=" + value));
    Inputs inputs =
        Inputs.of(new SplittableRandom(0))
            .withFlags(flags)
            .withVariableFiles(
                List.of(new Source("variables", Objects.toString(source.variables(), ""))))
            .withStrict(false);
    try {
      Job job = JobReader.read(new Source("source", String.valueOf(source.source())), inputs).job();
      return Optional.of(parse(JobJson.toNomad(job).put("Namespace", stored.namespace())));
    } catch (DiagnosticsException _) {
      return Optional.empty();
    }
  }

  /** The fields in which a job differs from one that Nomad has stored, without their values. */
  private static List<String> differences(Job job, Job stored) {
    return JobDiff.between(job, stored).changes().stream()
        .map(Change::path)
        .filter(REWRITTEN_BY_NOMAD.asMatchPredicate().negate())
        .toList();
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
        if (differences(other, parse(version)).isEmpty()) {
          return true;
        }
      } catch (DiagnosticsException _) {
        // What Steppe cannot read it has not copied.
      }
    }
    return false;
  }
}
