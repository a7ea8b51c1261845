package dev.steppe.api.pool;

import dev.steppe.api.job.JobFilters;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.JobViews;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.node.NodeViews;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.PoolCapability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.node.NodePoolRequest;
import dev.steppe.wire.node.NodePoolView;
import dev.steppe.wire.node.NodeStub;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@Allow(Who.KNOWN_CALLERS)
@RestController
@Tag(name = "Nodes")
class NodePoolController {
  private final NodePools pools;
  private final Nodes nodes;
  private final Jobs jobs;
  private final JobSummaries summaries;
  private final JobFilters filters;
  private final BlockingReads reads;

  NodePoolController(
      NodePools pools,
      Nodes nodes,
      Jobs jobs,
      JobSummaries summaries,
      JobFilters filters,
      BlockingReads reads) {
    this.pools = pools;
    this.nodes = nodes;
    this.jobs = jobs;
    this.summaries = summaries;
    this.filters = filters;
    this.reads = reads;
  }

  @Operation(summary = "List the node pools that the caller may read")
  @GetMapping("/v1/node/pools")
  ResponseEntity<List<NodePoolView>> listNodePools(ListQuery query, Caller caller) {
    return reads.list(
        query,
        NodePools.TOPIC,
        () ->
            pools.list().stream()
                .map(NodePoolController::view)
                .filter(pool ->
                    pool.name().startsWith(query.prefix())
                        && caller.can(PoolCapability.READ, pool.name()))
                .toList(),
        NodePoolView::name);
  }

  @Operation(summary = "Read a node pool")
  @GetMapping("/v1/node/pool/{name}")
  ResponseEntity<NodePoolView> getNodePool(
      @PathVariable String name, ReadQuery query, Caller caller) {
    caller.require(PoolCapability.READ, name);
    return reads.answer(query, NodePools.TOPIC, () -> view(pools.get(name)));
  }

  @Operation(summary = "List the nodes of a pool")
  @Allow(Who.NODE_READERS)
  @GetMapping("/v1/node/pool/{name}/nodes")
  ResponseEntity<List<NodeStub>> listNodePoolNodes(
      @PathVariable String name, ListQuery query, Caller caller) {
    caller.require(PoolCapability.READ, name);
    NodePool pool = pools.get(name).value();
    return reads.list(
        query.withoutFilter(),
        Topic.NODES,
        () ->
            nodes.list(query.prefix()).stream()
                .filter(node -> query.filter().matches(NodeViews.of(node)))
                .map(NodeViews::stub)
                .filter(node -> pool.includes(node.nodePool()))
                .toList(),
        NodeStub::id);
  }

  @Operation(summary = "List the jobs that name a pool")
  @Allow(with = Capability.LIST_JOBS, in = In.LISTED)
  @GetMapping("/v1/node/pool/{name}/jobs")
  ResponseEntity<List<JobStub>> listNodePoolJobs(
      @PathVariable String name, ListQuery query, Caller caller) {
    caller.require(PoolCapability.READ, name);
    pools.get(name);
    return reads.list(
        query.withoutFilter(),
        Topic.JOBS,
        () ->
            stubs(
                jobs.list(query.read().scope().listed(), query.prefix())
                    .filter(job -> job.job().nodePool().equals(name))
                    .filter(filters.listed(query.filter(), caller))
                    .toList()),
        stub -> stub.namespace() + " " + stub.id());
  }

  @Operation(summary = "Make or change a node pool")
  @WriteMapping("/v1/node/pools")
  ResponseEntity<Void> applyNodePool(@RequestBody NodePoolRequest request, Caller caller) {
    return updateNodePool(RequestFields.text(request.name()), request, caller);
  }

  @Operation(summary = "Make or change the node pool of this name")
  @WriteMapping("/v1/node/pool/{name}")
  ResponseEntity<Void> updateNodePool(
      @PathVariable String name, @RequestBody NodePoolRequest request, Caller caller) {
    caller.require(PoolCapability.WRITE, name);
    if (request.name() != null && !request.name().equals(name)) {
      throw Refusal.invalid("The pool's Name is not the one in the path.");
    }
    // Nomad's clients send this one as false only when that was written.
    Map<String, Object> scheduler = RequestFields.map(request.schedulerConfiguration());
    scheduler.replace("MemoryOversubscriptionEnabled", false, "false");

    RequestFields.refuse("A node pool's SchedulerConfiguration (scheduler_config)", scheduler);
    RequestFields.refuse(
        "A node pool's NodeIdentityTTL (node_identity_ttl)", request.nodeIdentityTtl());
    return Responses.done(
        pools.apply(
            new NodePool(
                name,
                RequestFields.text(request.description()),
                RequestFields.map(request.meta()))));
  }

  @Operation(summary = "Delete a node pool that has no nodes, and no jobs but dead ones")
  @DeleteMapping("/v1/node/pool/{name}")
  ResponseEntity<Void> deleteNodePool(@PathVariable String name, Caller caller) {
    caller.require(PoolCapability.DELETE, name);
    return Responses.done(pools.delete(name));
  }

  private List<JobStub> stubs(List<StoredJob> found) {
    Map<JobKey, JobSummary> counts = summaries.of(found);
    return found.stream()
        .map(job -> JobViews.stub(job, Objects.requireNonNull(counts.get(job.key())), false))
        .toList();
  }

  private static NodePoolView view(Stored<NodePool> stored) {
    NodePool pool = stored.value();
    return new NodePoolView(
        pool.name(), pool.description(), pool.meta(), stored.createIndex(), stored.modifyIndex());
  }
}
