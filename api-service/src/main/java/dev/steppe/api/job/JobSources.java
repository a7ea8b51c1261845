package dev.steppe.api.job;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.render.JobHcl;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.wire.job.SubmissionView;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * Gives every version a source. Terraform finds drift only there, so a version that no file
 * describes is written out in the format of the last file, for Terraform to compare with its own.
 */
@Component
class JobSources {
  private static final String JSON = "json";
  private static final String HCL = "hcl2";

  private final JobVersions versions;
  private final JsonMapper mapper;

  JobSources(JobVersions versions, JsonMapper mapper) {
    this.versions = versions;
    this.mapper = mapper;
  }

  SubmissionView of(StoredJob job, Stored<JobVersion> version) {
    VersionKey key = job.versionKey(version.value().number());
    Optional<JobSource> own = versions.source(key);
    JobSource text = own.orElseGet(() -> render(version.value().job(), versions.lastSource(key)));
    return new SubmissionView(
        job.key().id(),
        job.key().namespace(),
        key.number(),
        version.createIndex(),
        text.source(),
        text.format(),
        text.variableFlags(),
        text.variables(),
        own.isEmpty());
  }

  // The text declares no variables, and Terraform could not parse it if it came with values for
  // some.
  private JobSource render(Job job, Optional<JobSource> last) {
    if (last.filter(submission -> submission.format().equals(JSON)).isEmpty()) {
      return new JobSource(JobHcl.render(job), HCL, Map.of(), "");
    }
    String text =
        mapper
            .writerWithDefaultPrettyPrinter()
            .writeValueAsString(Map.of("Job", JobJson.toNomad(job)));
    return new JobSource(text, JSON, Map.of(), "");
  }
}
