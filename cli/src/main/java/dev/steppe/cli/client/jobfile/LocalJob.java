package dev.steppe.cli.client.jobfile;

import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.job.SourcePositions;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.validate.Admission;
import dev.steppe.jobspec.validate.Findings;
import dev.steppe.wire.job.Submission;
import dev.steppe.wire.json.JobDocument;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A job file that has been read, and the forms in which it is sent. */
public record LocalJob(Source source, JobFile file, String namespace) {
  public LocalJob(Source source, JobFile file) {
    this(source, file, file.job().namespace());
  }

  /** The job in the client's namespace, unless its file names one. */
  public LocalJob placedBy(SteppeClient api) {
    SourcePositions places = file.places();
    boolean stated =
        !namespace.equals(Job.DEFAULT_NAMESPACE)
            || !Objects.equals(
                places.of(file.job(), "namespace"),
                places.of(file.job(), SourcePositions.WHOLE_BLOCK));
    boolean chosen = !api.namespace().isEmpty() && !api.namespace().equals("*");
    return stated || !chosen ? this : new LocalJob(source, file, api.namespace());
  }

  public String id() {
    return file.job().id();
  }

  /**
   * Checks the job here, where errors can point at its lines, and returns the warnings. The server
   * checks it again.
   */
  public List<String> check() {
    Findings findings = Admission.check(file);
    findings.throwIfInvalid();
    return findings.warnings().stream().map(Diagnostic::render).toList();
  }

  public JobDocument document() {
    ObjectNode job = JobJson.toNomad(file.job()).put("Namespace", namespace);
    for (JsonNode group : job.path("TaskGroups")) {
      // A count that the file leaves open must stay open, or it would undo a scale.
      if (file.groupsWithoutCount().contains(group.path("Name").asString())) {
        ((ObjectNode) group).putNull("Count");
      }
    }
    return new JobDocument(file.namesPool() ? job : job.put("NodePool", ""));
  }

  public Submission submission() {
    return new Submission(
        source.text(), file.format().wireName(), file.variableFlags(), file.variables());
  }

  /**
   * Holds the user to Nomad's {@code -json}, which says what the file is. Steppe can tell anyway.
   */
  public LocalJob requireJsonIf(boolean flag) {
    if (flag && file.format() != JobFile.Format.JSON) {
      throw new ClientException(
          "-json was given, but %s is not a job in the API's JSON. Leave the flag out: the format is detected."
              .formatted(source.name()));
    }
    return this;
  }
}
