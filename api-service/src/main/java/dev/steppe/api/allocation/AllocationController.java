package dev.steppe.api.allocation;

import dev.steppe.api.allocation.AllocationViews.Detail;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.allocation.AllocationView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.UUID;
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
  ResponseEntity<List<AllocationView>> listAllocations(
      @RequestParam(defaultValue = "false") boolean resources,
      @RequestParam(name = "task_states", defaultValue = "true") boolean taskStates,
      ListQuery query,
      Caller caller) {
    return Responses.convert(
        reads.list(
            query,
            Topic.ALLOCATIONS,
            () -> visible(caller, allocations.list(query.read().scope().listed(), query.prefix())),
            stored -> ListQuery.creationOrder(stored.createIndex(), stored.id())),
        page ->
            views(
                page,
                new AllocationViews(resources ? Detail.WITH_RESOURCES : Detail.STUB, taskStates)));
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
            views(allocations.load(List.of(id)), Detail.WHOLE).stream()
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("alloc")));
  }

  @Operation(summary = "List a job's allocations; with all, also those of a purged job of its ID")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}/allocations")
  ResponseEntity<List<AllocationView>> listJobAllocations(
      @PathVariable String id, @RequestParam(defaultValue = "false") boolean all, ReadQuery query) {
    JobKey key = query.scope().job(id);
    return reads.answer(
        query,
        Topic.job(key),
        () -> views(all ? allocations.ofAnyJob(key) : ofJob(key), Detail.STUB));
  }

  @Operation(summary = "List a node's allocations, each with its job")
  @Allow(Who.NODE_READERS)
  @GetMapping("/v1/node/{id}/allocations")
  ResponseEntity<List<AllocationView>> listNodeAllocations(
      @PathVariable UUID id, ReadQuery query, Caller caller) {
    return reads.answer(
        query, Topic.node(id), () -> views(visible(caller, allocations.onNode(id)), Detail.WHOLE));
  }

  @Operation(summary = "List the allocations that an evaluation placed or updated")
  @Allow(with = Capability.READ_JOB, in = In.EVALUATION)
  @GetMapping("/v1/evaluation/{id}/allocations")
  ResponseEntity<List<AllocationView>> listEvaluationAllocations(
      @PathVariable UUID id, ReadQuery query) {
    return reads.answer(
        query, Topic.ALLOCATIONS, () -> views(allocations.ofEvaluation(id), Detail.STUB));
  }

  @Operation(summary = "List the allocations of a deployment")
  @Allow(with = Capability.READ_JOB, in = In.DEPLOYMENT)
  @GetMapping("/v1/deployment/allocations/{id}")
  ResponseEntity<List<AllocationView>> listDeploymentAllocations(
      @PathVariable UUID id, ReadQuery query) {
    JobKey key = deployments.get(id).value().job();
    return reads.answer(
        query,
        Topic.job(key),
        () ->
            views(
                ofJob(key).stream()
                    .filter(stored -> id.equals(stored.allocation().intent().deployment()))
                    .toList(),
                Detail.STUB));
  }

  private static List<StoredAllocation> visible(Caller caller, List<StoredAllocation> found) {
    return caller.visible(
        found, Capability.READ_JOB, stored -> stored.allocation().job().namespace());
  }

  private List<StoredAllocation> ofJob(JobKey key) {
    return jobs.find(key).map(allocations::ofJob).orElse(List.of());
  }

  private List<AllocationView> views(List<StoredAllocation> found, Detail detail) {
    return views(found, new AllocationViews(detail, true));
  }

  private List<AllocationView> views(List<StoredAllocation> found, AllocationViews views) {
    return allocations.assigned(found).stream().map(views::of).toList();
  }
}
