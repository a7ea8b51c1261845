package dev.steppe.api.job;

import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.validate.Admission;
import dev.steppe.jobspec.validate.Findings;
import dev.steppe.wire.json.JobDocument;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A job from a request, read and checked in the one way that validate, plan and run share.
 *
 * @param job the file's, in its namespace's default pool unless it names one
 * @param warnings what is odd about the job, but does not stop it from running
 */
public record CheckedJob(JobFile file, Job job, List<String> warnings) {

  /**
   * Reads a job. As in Nomad, a namespace in the request's parameters wins over the job's own.
   *
   * @throws DiagnosticsException with everything that is wrong with it or not supported
   */
  public static CheckedJob of(
      @Nullable JobDocument document, NamespaceScope scope, Namespaces namespaces) {
    JsonNode sent = RequestFields.required(document, "Job").json();
    JobFile file =
        JobReader.readJson(scope.named().map(name -> inNamespace(sent, name)).orElse(sent));
    Findings findings = Admission.check(file);
    findings.throwIfInvalid();
    return new CheckedJob(
        file,
        namespaces.withDefaultPool(file),
        findings.warnings().stream().map(Diagnostic::message).distinct().toList());
  }

  /** This job, provided that it is the one that the request's path names. */
  public CheckedJob named(String id) {
    if (!job.id().equals(id)) {
      throw Refusal.invalid(
          "The path names job \"%s\", but the job's ID is \"%s\".".formatted(id, job.id()));
    }
    return this;
  }

  public JobKey key() {
    return new JobKey(job.namespace(), job.id());
  }

  public Command.Submit command(boolean preserveCounts, boolean preserveResources) {
    return new Command.Submit(job, preserveCounts, preserveResources, file.groupsWithoutCount());
  }

  private static JsonNode inNamespace(JsonNode json, String namespace) {
    if (!(json instanceof ObjectNode sent)) {
      return json;
    }
    ObjectNode moved = sent.objectNode().setAll(sent);
    moved.remove(sent.propertyNames().stream().filter("Namespace"::equalsIgnoreCase).toList());
    return moved.put("Namespace", namespace);
  }
}
