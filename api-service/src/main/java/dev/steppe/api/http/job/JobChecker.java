package dev.steppe.api.http.job;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.steppe.api.http.query.Bodies;
import dev.steppe.api.http.query.Scope;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.validate.Admission;
import dev.steppe.jobspec.validate.Findings;
import dev.steppe.wire.json.JobDocument;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and checks the jobs of requests. */
@Component
public class JobChecker {
  private static final long KEPT_JSON_CHARS = 2_000_000;

  // The result depends on the text alone, and a plan, its run and every later resubmit send the
  // same.
  private final Cache<String, CheckedJob> recent =
      Caffeine.newBuilder()
          .maximumWeight(KEPT_JSON_CHARS)
          .weigher((String json, CheckedJob _) -> json.length())
          .expireAfterAccess(Duration.ofMinutes(10))
          .executor(Runnable::run)
          .build();

  JobChecker() {}

  /**
   * Reads a job. As in Nomad, a namespace in the request's parameters wins over the job's own.
   *
   * @throws DiagnosticsException with everything that is wrong with it or not supported
   */
  public CheckedJob check(@Nullable JobDocument document, Scope scope) {
    JsonNode sent = Bodies.required(document, "Job").json();
    JsonNode json = scope.named().map(name -> inNamespace(sent, name)).orElse(sent);
    String text = json.toString();
    CheckedJob checked = recent.getIfPresent(text);
    if (checked == null) {
      checked = read(json);
      recent.put(text, checked);
    }
    return checked;
  }

  private static CheckedJob read(JsonNode json) {
    JobFile file = JobReader.readJson(json);
    Findings findings = Admission.check(file);
    findings.throwIfInvalid();
    return new CheckedJob(
        file, findings.warnings().stream().map(Diagnostic::message).distinct().toList());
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
