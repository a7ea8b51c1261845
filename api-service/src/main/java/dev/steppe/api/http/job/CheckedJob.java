package dev.steppe.api.http.job;

import dev.steppe.api.http.json.JobDocument;
import dev.steppe.api.http.query.Bodies;
import dev.steppe.api.http.query.Scope;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.hcl.source.Diagnostic;
import dev.steppe.core.hcl.source.DiagnosticsException;
import dev.steppe.core.job.JobFile;
import dev.steppe.core.job.read.JobReader;
import dev.steppe.core.job.validate.Admission;
import dev.steppe.core.job.validate.Findings;
import dev.steppe.core.schedule.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A job from a request, read and checked in the one way that validate, plan and run share.
 *
 * @param warnings what is odd about the job, but does not stop it from running
 */
public record CheckedJob(JobFile file, List<String> warnings) {

  /**
   * Reads a job. As in Nomad, a namespace in the request's parameters wins over the job's own.
   *
   * @throws DiagnosticsException with everything that is wrong with it or not supported
   */
  public static CheckedJob of(@Nullable JobDocument document, Scope scope) {
    JsonNode json = Bodies.required(document, "Job").json();
    JobFile file =
        JobReader.readJson(scope.named().map(name -> inNamespace(json, name)).orElse(json));
    Findings findings = Admission.check(file);
    findings.throwIfInvalid();
    return new CheckedJob(
        file, findings.warnings().stream().map(Diagnostic::message).distinct().toList());
  }

  /** This job, provided that it is the one that the request's path names. */
  public CheckedJob named(String id) {
    if (!file.job().id().equals(id)) {
      throw Bodies.invalid(
          "The path names job \"%s\", but the job's ID is \"%s\".".formatted(id, file.job().id()));
    }
    return this;
  }

  public JobKey key() {
    return new JobKey(file.job().namespace(), file.job().id());
  }

  private static JsonNode inNamespace(JsonNode json, String namespace) {
    if (!(json instanceof ObjectNode sent)) {
      return json;
    }
    ObjectNode moved = sent.objectNode().setAll(sent);
    moved.remove(sent.propertyNames().stream().filter("Namespace"::equalsIgnoreCase).toList());
    return moved.put("Namespace", namespace);
  }

  public Command.Submit command(boolean preserveCounts, boolean preserveResources) {
    return new Command.Submit(
        file.job(), preserveCounts, preserveResources, file.groupsWithoutCount());
  }
}
