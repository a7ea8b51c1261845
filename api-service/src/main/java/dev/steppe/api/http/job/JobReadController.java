package dev.steppe.api.http.job;

import dev.steppe.api.http.query.Answers;
import dev.steppe.api.http.query.ListQuery;
import dev.steppe.api.http.query.ReadQuery;
import dev.steppe.api.http.query.Reads;
import dev.steppe.api.job.JobListings;
import dev.steppe.api.job.JobListings.Listed;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.security.Allow;
import dev.steppe.api.security.Caller;
import dev.steppe.api.security.In;
import dev.steppe.api.store.Topic;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.job.JobSummaryView;
import dev.steppe.wire.job.ScaleStatus;
import dev.steppe.wire.json.JobDocument;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Jobs")
class JobReadController {
  /** What Nomad's CLI filters by, to find the jobs that a command can apply to. */
  private static final Map<String, Predicate<Listed>> FILTERS =
      Map.of(
          "ParentID == \"\"", listed -> listed.job().job().parentId().isEmpty(),
          "ParameterizedJob is not nil", listed -> listed.job().job().parameterized() != null,
          "Periodic is not nil", listed -> listed.job().job().periodic() != null);

  private final JobListings listings;
  private final Jobs jobs;
  private final JobSummaries summaries;
  private final ScaleStatuses scales;
  private final Reads reads;

  JobReadController(
      Jobs jobs, JobListings listings, JobSummaries summaries, ScaleStatuses scales, Reads reads) {
    this.listings = listings;
    this.jobs = jobs;
    this.summaries = summaries;
    this.scales = scales;
    this.reads = reads;
  }

  @Operation(summary = "List jobs in order of ID, with their meta if asked")
  @Allow(with = Capability.LIST_JOBS, in = In.LISTED)
  @GetMapping("/v1/jobs")
  ResponseEntity<List<JobStub>> listJobs(
      @RequestParam(defaultValue = "false") boolean meta, ListQuery query, Caller caller) {
    long index = reads.await(query.read(), Topic.JOBS);
    List<Listed> found =
        caller.visible(
            listings.list(query.read().scope().listed(), query.prefix()),
            Capability.LIST_JOBS,
            listed -> listed.job().key().namespace());
    return Answers.convert(
        query.page(index, found, JobReadController::cursor, FILTERS),
        page ->
            page.stream()
                .map(listed -> JobViews.stub(listed.job(), listed.summary(), meta))
                .toList());
  }

  @Operation(summary = "Read a job, in a form that can be submitted again")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}")
  ResponseEntity<JobDocument> getJob(@PathVariable String id, ReadQuery query) {
    return read(id, query, job -> JobViews.of(job, job.version()));
  }

  @Operation(summary = "Count a job's allocations and children by state")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}/summary")
  ResponseEntity<JobSummaryView> getJobSummary(@PathVariable String id, ReadQuery query) {
    return read(id, query, job -> JobViews.summary(job, summaries.of(job)));
  }

  @Operation(summary = "Read each group's count, instances and latest scales")
  @Allow(with = {Capability.READ_JOB_SCALING, Capability.READ_JOB})
  @GetMapping("/v1/job/{id}/scale")
  ResponseEntity<ScaleStatus> getJobScale(@PathVariable String id, ReadQuery query) {
    return read(id, query, scales::of);
  }

  private <T> ResponseEntity<T> read(String id, ReadQuery query, Function<StoredJob, T> view) {
    JobKey key = query.scope().job(id);
    return reads.answer(query, Topic.job(key), () -> view.apply(jobs.get(key)));
  }

  /** A space sorts before all that a namespace's name can hold. */
  private static String cursor(Listed listed) {
    return listed.job().key().namespace() + " " + listed.job().key().id();
  }
}
