package dev.steppe.api.job;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.job.JobVersionsResponse;
import dev.steppe.wire.job.SubmissionView;
import dev.steppe.wire.job.VersionTag;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Allow(with = Capability.READ_JOB)
@RestController
@Tag(name = "Jobs")
class JobHistoryController {
  private final Jobs jobs;
  private final JobVersions versions;
  private final JobSources sources;
  private final VersionTags tags;
  private final BlockingReads reads;

  JobHistoryController(
      Jobs jobs, JobVersions versions, JobSources sources, VersionTags tags, BlockingReads reads) {
    this.tags = tags;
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
      @RequestParam(defaultValue = "") String tag,
      @RequestParam(name = "per_page", defaultValue = "0") int perPage,
      @RequestParam(name = "next_token", required = false) @Nullable Long newest,
      ReadQuery query) {
    if (!diffTag.isEmpty() && diffVersion != null) {
      throw Refusal.invalid("Give diff_tag or diff_version, not both.");
    }
    if (perPage < 0) {
      throw Refusal.invalid("per_page cannot be negative.");
    }
    JobKey key = query.scope().job(id);
    long index = reads.await(query, Topic.job(key));
    StoredJob job = jobs.find(key).orElseThrow(() -> Refusal.notFound("job versions"));
    // One more than the page, from which its last diff and the next page start.
    List<Long> numbers =
        !tag.isEmpty()
            ? List.of(tags.get(job, tag))
            : versions.numbers(
                job,
                Objects.requireNonNullElse(newest, job.version().value().number()),
                perPage == 0 ? Long.MAX_VALUE : perPage + 1L);
    int shown = perPage == 0 ? numbers.size() : Math.min(perPage, numbers.size());
    IntFunction<Job> spec = i -> version(job, numbers.get(i)).value().job();
    List<JobDiffView> changes = null;
    if (diffVersion != null || !diffTag.isEmpty()) {
      Job base =
          version(job, diffVersion != null ? diffVersion : tags.get(job, diffTag)).value().job();
      changes = onDemand(shown, i -> DiffViews.between(base, spec.apply(i)));
    } else if (diffs) {
      changes =
          onDemand(
              Math.max(0, numbers.size() - 1),
              i -> DiffViews.between(spec.apply(i + 1), spec.apply(i)));
    }
    Map<Long, VersionTag> tagged = tags.of(job);
    var body =
        new JobVersionsResponse(
            onDemand(shown, i -> JobViews.of(job, version(job, numbers.get(i)), tagged)),
            changes,
            onDemand(shown, i -> origin(job, numbers.get(i))));
    return shown == numbers.size()
        ? Responses.at(index, body)
        : Responses.page(index, body, numbers.getLast().toString());
  }

  @Operation(summary = "Name a version, which keeps it from being collected")
  @Allow(with = Capability.SUBMIT_JOB)
  @WriteMapping("/v1/job/{id}/versions/{name}/tag")
  VersionTag tagJobVersion(
      @PathVariable String id,
      @PathVariable String name,
      @RequestBody VersionTag.TagRequest request,
      NamespaceScope scope) {
    return tags.apply(
        scope.job(id), name, request.version(), RequestFields.text(request.description()));
  }

  @Operation(summary = "Take a tag off its version")
  @Allow(with = Capability.SUBMIT_JOB)
  @DeleteMapping("/v1/job/{id}/versions/{name}/tag")
  ResponseEntity<Void> untagJobVersion(
      @PathVariable String id, @PathVariable String name, NamespaceScope scope) {
    return Responses.done(tags.unset(scope.job(id), name));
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
                "The job has no such version: they run from 0 to %d, unless retention has removed it."
                    .formatted(job.version().value().number())));
  }

  private JobVersionsResponse.VersionOrigin origin(StoredJob job, long number) {
    Provenance known =
        versions
            .provenance(job.versionKey(number))
            .orElseThrow(() -> Refusal.notFound("job version"));
    return new JobVersionsResponse.VersionOrigin(known.author(), known.reason());
  }

  /**
   * Each item is made as it is written, so that a history of any length takes the memory of one.
   */
  private static <T> List<T> onDemand(int size, IntFunction<T> item) {
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        ActiveRequest.checkpoint();
        return item.apply(index);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
