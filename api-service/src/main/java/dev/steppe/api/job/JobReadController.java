package dev.steppe.api.job;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.db.Batches;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.job.ActionView;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.job.JobSummaryView;
import dev.steppe.wire.json.JobDocument;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Jobs")
class JobReadController {

  private final Jobs jobs;
  private final JobSummaries summaries;
  private final VersionTags tags;
  private final JobFilters filters;
  private final BlockingReads reads;

  JobReadController(
      Jobs jobs,
      JobSummaries summaries,
      VersionTags tags,
      JobFilters filters,
      BlockingReads reads) {
    this.tags = tags;
    this.jobs = jobs;
    this.summaries = summaries;
    this.filters = filters;
    this.reads = reads;
  }

  @Operation(summary = "List jobs in order of ID, with their meta if asked")
  @Allow(
      with = {Capability.LIST_JOBS, Capability.PLAN_JOB},
      in = In.LISTED)
  @GetMapping("/v1/jobs")
  ResponseEntity<Iterable<JobStub>> listJobs(
      @RequestParam(defaultValue = "false") boolean meta, ListQuery query, Caller caller) {
    // A check for drift needs the list, but a job's meta may hold secrets, and a filter can test
    // it.
    boolean bare = !meta && query.filter().isEmpty();
    NamespaceScope scope = query.read().scope();
    if (!bare && scope.isEverywhere()) {
      caller.requireSomewhere(Capability.LIST_JOBS);
    } else if (!bare) {
      caller.require(Capability.LIST_JOBS, scope.namespace());
    }
    long index = reads.await(query.read(), Topic.JOBS);
    Predicate<StoredJob> planned =
        job -> bare && caller.can(Capability.PLAN_JOB, job.key().namespace());
    Stream<StoredJob> found =
        jobs.list(scope.listed(), query.prefix(), start(query.from()), query.reverse())
            .filter(planned.or(filters.listed(query.filter(), caller)));
    return query.withoutFilter().stream(
        index,
        Batches.map(found, batch -> stubs(batch, meta)),
        stub -> stub.namespace() + " " + stub.id());
  }

  private List<JobStub> stubs(List<StoredJob> page, boolean withMeta) {
    Map<JobKey, JobSummary> counts = summaries.of(page);
    return page.stream()
        .map(job -> JobViews.stub(job, Objects.requireNonNull(counts.get(job.key())), withMeta))
        .toList();
  }

  @Operation(summary = "Read a job, in a form that can be submitted again")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}")
  ResponseEntity<JobDocument> getJob(@PathVariable String id, ReadQuery query) {
    return read(id, query, job -> JobViews.of(job, job.version(), tags.of(job)));
  }

  @Operation(summary = "Count a job's allocations and children by state")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}/summary")
  ResponseEntity<JobSummaryView> getJobSummary(@PathVariable String id, ReadQuery query) {
    return read(id, query, job -> JobViews.summary(job, summaries.of(job)));
  }

  @Operation(summary = "List the actions of a job's tasks")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}/actions")
  ResponseEntity<List<ActionView>> listJobActions(@PathVariable String id, ReadQuery query) {
    return read(
        id, query, job -> job.job().groups().stream().flatMap(JobReadController::actions).toList());
  }

  private static Stream<ActionView> actions(TaskGroup group) {
    return group.tasks().stream()
        .flatMap(task ->
            task.actions().stream()
                .map(action ->
                    new ActionView(
                        action.name(),
                        group.name(),
                        task.name(),
                        action.command(),
                        action.args())));
  }

  private <T> ResponseEntity<T> read(String id, ReadQuery query, Function<StoredJob, T> view) {
    JobKey key = query.scope().job(id);
    return reads.answer(query, Topic.job(key), () -> view.apply(jobs.get(key)));
  }

  /** A cursor is a namespace, a space and an ID. */
  private static @Nullable JobKey start(String cursor) {
    String[] parts = cursor.split(" ", 2);
    return cursor.isEmpty() ? null : new JobKey(parts[0], parts.length > 1 ? parts[1] : "");
  }
}
