package dev.steppe.api.job;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.job.JobVersionsResponse;
import dev.steppe.wire.job.SubmissionView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Allow(with = Capability.READ_JOB)
@RestController
@Tag(name = "Jobs")
class JobHistoryController {
  private final Jobs jobs;
  private final JobVersions versions;
  private final JobSources sources;
  private final BlockingReads reads;

  JobHistoryController(Jobs jobs, JobVersions versions, JobSources sources, BlockingReads reads) {
    this.jobs = jobs;
    this.versions = versions;
    this.sources = sources;
    this.reads = reads;
  }

  @Operation(
      summary =
          "List a job's versions, newest first, with diffs from the one before or from diff_version")
  @GetMapping("/v1/job/{id}/versions")
  ResponseEntity<JobVersionsResponse> listJobVersions(
      @PathVariable String id,
      @RequestParam(defaultValue = "false") boolean diffs,
      @RequestParam(name = "diff_version", required = false) @Nullable Long diffVersion,
      @RequestParam(name = "diff_tag", defaultValue = "") String diffTag,
      ReadQuery query) {
    if (!diffTag.isEmpty()) {
      throw Refusal.invalid("diff_tag is not supported: versions have no tags. Use diff_version.");
    }
    JobKey key = query.scope().job(id);
    return reads.answer(
        query,
        Topic.job(key),
        () -> {
          StoredJob job = jobs.find(key).orElseThrow(() -> Refusal.notFound("job versions"));
          List<Stored<JobVersion>> history = versions.history(job);
          List<Job> specs = history.stream().map(version -> version.value().job()).toList();
          return new JobVersionsResponse(
              history.stream().map(version -> JobViews.of(job, version)).toList(),
              diffVersion != null
                  ? from(version(job, diffVersion).value().job(), specs)
                  : diffs ? stepwise(specs) : null);
        });
  }

  @Operation(summary = "Read the source of a version, or of the current one")
  @GetMapping("/v1/job/{id}/submission")
  ResponseEntity<SubmissionView> getJobSubmission(
      @PathVariable String id,
      @RequestParam(required = false) @Nullable Long version,
      ReadQuery query) {
    JobKey key = query.scope().job(id);
    return reads.answer(
        query,
        Topic.job(key),
        () -> {
          StoredJob job = jobs.find(key).orElseThrow(() -> Refusal.notFound("job source"));
          return sources.of(job, version == null ? job.version() : version(job, version));
        });
  }

  // Not a 404, which Terraform would take to mean that the job itself is gone.
  private Stored<JobVersion> version(StoredJob job, long number) {
    return versions
        .find(job.versionKey(number))
        .orElseThrow(() ->
            Refusal.invalid(
                "The job has no such version: they run from 0 to %d."
                    .formatted(job.version().value().number())));
  }

  private static List<JobDiffView> stepwise(List<Job> newestFirst) {
    return IntStream.range(1, newestFirst.size())
        .mapToObj(i -> DiffViews.between(newestFirst.get(i), newestFirst.get(i - 1)))
        .toList();
  }

  private static List<JobDiffView> from(Job base, List<Job> specs) {
    return specs.stream().map(spec -> DiffViews.between(base, spec)).toList();
  }
}
