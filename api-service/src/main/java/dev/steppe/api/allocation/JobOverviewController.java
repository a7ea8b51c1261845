package dev.steppe.api.allocation;

import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobFilters;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.job.JobOverview;
import dev.steppe.wire.json.WireJson;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Allow(with = Capability.READ_JOB, in = In.LISTED)
@RestController
@Tag(name = "Jobs")
class JobOverviewController {
  private final Jobs jobs;
  private final Allocations allocations;
  private final Deployments deployments;
  private final JobFilters filters;
  private final BlockingReads reads;

  JobOverviewController(
      Jobs jobs,
      Allocations allocations,
      Deployments deployments,
      JobFilters filters,
      BlockingReads reads) {
    this.filters = filters;
    this.jobs = jobs;
    this.allocations = allocations;
    this.deployments = deployments;
    this.reads = reads;
  }

  @Operation(summary = "List jobs with their allocations in brief, the last changed first")
  @GetMapping("/v1/jobs/statuses")
  ResponseEntity<Iterable<JobOverview>> listJobStatuses(
      @RequestParam(name = "include_children", defaultValue = "false") boolean includeChildren,
      ListQuery query,
      Caller caller) {
    return getJobStatuses(new JobOverview.OverviewRequest(null, includeChildren), query, caller);
  }

  @Operation(summary = "Read the named jobs with their allocations in brief")
  @WriteMapping("/v1/jobs/statuses")
  ResponseEntity<Iterable<JobOverview>> getJobStatuses(
      @RequestBody JobOverview.OverviewRequest request, ListQuery query, Caller caller) {
    long index = reads.await(query.read(), Topic.JOBS);
    NamespaceScope scope = query.read().scope();
    Stream<StoredJob> found =
        request.jobs() == null
            ? jobs.list(scope.listed(), query.prefix())
            : request.jobs().stream()
                .map(each -> key(each, scope))
                .distinct()
                .flatMap(key -> jobs.find(key).stream());
    Comparator<String> order =
        query.reverse() ? Comparator.reverseOrder() : Comparator.naturalOrder();
    Stream<JobOverview> views =
        found
            .filter(filters.allowedBy(Capability.READ_JOB, query.filter(), caller))
            .filter(job -> request.includeChildren() || job.job().parentId().isEmpty())
            .map(job -> Map.entry(cursor(job.modifyIndex(), job.key()), job))
            .filter(
                each -> query.from().isEmpty() || order.compare(each.getKey(), query.from()) >= 0)
            .sorted(Map.Entry.comparingByKey(order))
            .toList()
            .stream()
            .map(each -> view(each.getValue()));
    return query.withoutFilter().stream(
        index, views, view -> cursor(view.modifyIndex(), new JobKey(view.namespace(), view.id())));
  }

  private JobOverview view(StoredJob stored) {
    Job job = stored.job();
    List<String> children =
        job.isParent()
            ? jobs.children(stored.key(), 0, Integer.MAX_VALUE).stream()
                .map(child -> child.status().wireName())
                .toList()
            : null;
    return new JobOverview(
        job.id(),
        job.namespace(),
        job.name(),
        job.type().wireName(),
        job.nodePool(),
        job.datacenters(),
        job.priority(),
        stored.version().value().number(),
        WireJson.unixNanos(stored.version().value().submittedAt()),
        stored.modifyIndex(),
        job.parentId(),
        stored.status().wireName(),
        job.stop(),
        job.meta().containsKey("pack.name"),
        job.groups().stream().mapToInt(TaskGroup::count).sum(),
        allocations.recentOf(List.of(stored)).stream().map(JobOverviewController::brief).toList(),
        children,
        deployments.latest(stored).map(each -> brief(each.value())).orElse(null));
  }

  private static JobOverview.AllocationBrief brief(StoredAllocation stored) {
    Allocation allocation = stored.allocation();
    return new JobOverview.AllocationBrief(
        stored.id().toString(),
        allocation.group(),
        stored.status().wireName(),
        allocation.node().toString(),
        allocation.intent().version(),
        AllocationViews.deploymentStatus(allocation.intent()));
  }

  private static JobOverview.DeploymentBrief brief(Deployment deployment) {
    return new JobOverview.DeploymentBrief(
        deployment.id().toString(),
        deployment.active(),
        deployment.version(),
        deployment.status().wireName(),
        deployment.description(),
        deployment.groups().values().stream()
            .allMatch(group -> group.desiredCanaries() == 0 || group.autoPromote()),
        deployment.awaitsPromotion());
  }

  private static JobKey key(JobOverview.NamespacedId wanted, NamespaceScope scope) {
    String id = RequestFields.required(RequestFields.required(wanted, "Jobs").id(), "Jobs.ID");
    String namespace = RequestFields.text(wanted.namespace());
    NameRules.checkText("job", id);
    NameRules.checkText("namespace", namespace);
    return namespace.isEmpty() ? scope.job(id) : new JobKey(namespace, id);
  }

  private static String cursor(long modifyIndex, JobKey job) {
    return ListQuery.creationOrder(Long.MAX_VALUE - modifyIndex, job.namespace() + " " + job.id());
  }
}
