package dev.steppe.api.allocation;

import dev.steppe.api.allocation.AllocationViews.Detail;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Batches;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListFilter;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.allocation.AllocationView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Allocations")
class AllocationController {
  private final Allocations allocations;
  private final Jobs jobs;
  private final Deployments deployments;
  private final BlockingReads reads;

  AllocationController(
      Allocations allocations, Jobs jobs, Deployments deployments, BlockingReads reads) {
    this.allocations = allocations;
    this.jobs = jobs;
    this.deployments = deployments;
    this.reads = reads;
  }

  @Operation(summary = "List allocations, with their resources if asked")
  @Allow(with = Capability.READ_JOB, in = In.LISTED)
  @GetMapping("/v1/allocations")
  ResponseEntity<Iterable<AllocationView>> listAllocations(
      @RequestParam(defaultValue = "false") boolean resources,
      @RequestParam(name = "task_states", defaultValue = "true") boolean taskStates,
      ListQuery query,
      Caller caller) {
    long index = reads.await(query.read(), Topic.ALLOCATIONS);
    Stream<StoredAllocation> found =
        visible(
            caller, allocations.list(query.read().scope().listed(), query.prefix(), query.start()));
    return query.withoutFilter().stream(
        index,
        views(
            matching(query.filter(), found),
            resources ? Detail.WITH_RESOURCES : Detail.STUB,
            taskStates),
        view -> ListQuery.creationOrder(view.createIndex(), view.id()));
  }

  @Operation(summary = "Read an allocation, with its job, history and Consul errors")
  @Allow(with = Capability.READ_JOB, in = In.ALLOCATION)
  @GetMapping("/v1/allocation/{id}")
  ResponseEntity<AllocationView> getAllocation(@PathVariable UUID id, ReadQuery query) {
    Topic topic = Topic.job(allocations.get(id).allocation().job());
    return reads.answer(
        query,
        topic,
        () ->
            views(allocations.find(id).stream(), Detail.WHOLE, true)
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("alloc")));
  }

  @Operation(summary = "List a job's allocations; with all, also those of a purged job of its ID")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}/allocations")
  ResponseEntity<Iterable<AllocationView>> listJobAllocations(
      @PathVariable String id, @RequestParam(defaultValue = "false") boolean all, ReadQuery query) {
    JobKey key = query.scope().job(id);
    return reads.answer(
        query,
        Topic.job(key),
        () -> views(all ? allocations.ofAnyJob(key) : ofJob(key), Detail.STUB));
  }

  @Operation(summary = "List a node's allocations, each with its job")
  @Allow(Who.NODE_READERS)
  // A pool may be named "allocations".
  @GetMapping("/v1/node/{id:(?!pool$).+}/allocations")
  ResponseEntity<Iterable<AllocationView>> listNodeAllocations(
      @PathVariable UUID id, ReadQuery query, Caller caller) {
    return reads.answer(
        query, Topic.node(id), () -> views(visible(caller, allocations.onNode(id)), Detail.WHOLE));
  }

  @Operation(summary = "List the allocations that an evaluation placed or updated")
  @Allow(with = Capability.READ_JOB, in = In.EVALUATION)
  @GetMapping("/v1/evaluation/{id}/allocations")
  ResponseEntity<Iterable<AllocationView>> listEvaluationAllocations(
      @PathVariable UUID id, ReadQuery query) {
    return reads.answer(
        query, Topic.ALLOCATIONS, () -> views(allocations.ofEvaluation(id), Detail.STUB));
  }

  @Operation(summary = "List the allocations of a deployment")
  @Allow(with = Capability.READ_JOB, in = In.DEPLOYMENT)
  @GetMapping("/v1/deployment/allocations/{id}")
  ResponseEntity<Iterable<AllocationView>> listDeploymentAllocations(
      @PathVariable UUID id, ReadQuery query) {
    JobKey key = deployments.get(id).value().job();
    return reads.answer(
        query,
        Topic.job(key),
        () ->
            views(
                ofJob(key).filter(stored -> id.equals(stored.allocation().intent().deployment())),
                Detail.STUB));
  }

  private static Stream<StoredAllocation> visible(Caller caller, Stream<StoredAllocation> found) {
    return found.filter(
        stored -> caller.can(Capability.READ_JOB, stored.allocation().job().namespace()));
  }

  /** As in Nomad, a filter tests the whole allocation. */
  private Stream<StoredAllocation> matching(ListFilter filter, Stream<StoredAllocation> found) {
    return filter.isEmpty()
        ? found
        : Batches.map(
            found,
            batch -> {
              var whole = new AllocationViews(Detail.WHOLE, true);
              return allocations.assigned(batch).stream()
                  .filter(each -> filter.matches(whole.of(each)))
                  .map(AssignedAllocation::stored)
                  .toList();
            });
  }

  private Stream<StoredAllocation> ofJob(JobKey key) {
    return jobs.find(key).map(allocations::ofJob).orElseGet(Stream::empty);
  }

  private Iterable<AllocationView> views(Stream<StoredAllocation> found, Detail detail) {
    return Responses.streamed(views(found, detail, true));
  }

  private Stream<AllocationView> views(
      Stream<StoredAllocation> found, Detail detail, boolean taskStates) {
    return Batches.map(
        found,
        batch ->
            allocations.assigned(batch).stream()
                .map(new AllocationViews(detail, taskStates)::of)
                .toList());
  }
}
