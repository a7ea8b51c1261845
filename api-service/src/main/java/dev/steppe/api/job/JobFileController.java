package dev.steppe.api.job;

import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.jobspec.connect.ConnectExpansion;
import dev.steppe.jobspec.hcl.Inputs;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.wire.job.ParseRequest;
import dev.steppe.wire.job.ValidateRequest;
import dev.steppe.wire.job.ValidateResponse;
import dev.steppe.wire.json.JobDocument;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.security.SecureRandom;
import java.util.List;
import java.util.random.RandomGenerator;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes that look at a job and store nothing. */
@RestController
@Tag(name = "Jobs")
class JobFileController {
  private final RandomGenerator random = new SecureRandom();
  private final Namespaces namespaces;

  JobFileController(Namespaces namespaces) {
    this.namespaces = namespaces;
  }

  @Operation(summary = "Turn a job file into JSON; functions that read files are refused")
  @Allow(
      with = {Capability.PARSE_JOB, Capability.PLAN_JOB, Capability.SUBMIT_JOB},
      in = In.BODY)
  @WriteMapping("/v1/jobs/parse")
  JobDocument parseJob(@RequestBody ParseRequest request) {
    ActiveRequest.beginPlanning();
    var source = new Source("input.hcl", RequestFields.required(request.jobHcl(), "JobHCL"));
    Inputs inputs =
        Inputs.of(random)
            .withVariableFiles(
                List.of(new Source("variables.hcl", RequestFields.text(request.variables()))));
    return new JobDocument(JobReader.parse(source, inputs, request.canonicalize()));
  }

  // After any status but 200, Nomad's CLI validates the job by itself, and may pass it.
  @Operation(summary = "List what is wrong with a job; the status is 200 even if it is invalid")
  @Allow(
      with = {Capability.READ_JOB, Capability.PLAN_JOB, Capability.SUBMIT_JOB},
      in = In.BODY)
  @WriteMapping("/v1/validate/job")
  ValidateResponse validateJob(
      @RequestBody ValidateRequest request,
      @RequestParam(defaultValue = "") String namespace,
      @RequestParam(defaultValue = "") String region,
      Caller caller) {
    ActiveRequest.beginPlanning();
    try {
      CheckedJob job =
          CheckedJob.of(request.job(), NamespaceScope.of(namespace, region), namespaces);
      if (caller.sees(job.key().namespace())) {
        namespaces.require(job.key().namespace());
        namespaces
            .find(job.key().namespace())
            .ifPresent(found -> found.value().admit(ConnectExpansion.expand(job.job())));
      }
      return new ValidateResponse("", List.of(), String.join("\n", job.warnings()), true);
    } catch (DiagnosticsException e) {
      return new ValidateResponse(
          e.getMessage(), e.diagnostics().stream().map(Diagnostic::message).toList(), "", true);
    } catch (Refusal e) {
      return new ValidateResponse(e.getMessage(), List.of(e.getMessage()), "", false);
    }
  }
}
