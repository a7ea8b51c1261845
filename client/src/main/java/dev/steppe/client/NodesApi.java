package dev.steppe.client;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.job.TurnsView;
import dev.steppe.wire.node.DrainRequest;
import dev.steppe.wire.node.EligibilityRequest;
import dev.steppe.wire.node.NodeMetaView;
import dev.steppe.wire.node.NodePoolRequest;
import dev.steppe.wire.node.NodePoolView;
import dev.steppe.wire.node.NodeStub;
import dev.steppe.wire.node.NodeView;
import dev.steppe.wire.plan.MaintenancePlan;
import dev.steppe.wire.plan.NodePlanRequest;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Nodes. */
public record NodesApi(Transport http) {
  public ApiQuery<List<NodeStub>> list() {
    return http.list(ApiPath.of("nodes"), NodeStub.class);
  }

  public ApiQuery<NodeView> info(String id) {
    return http.query(ApiPath.of("node/{}", id), NodeView.class);
  }

  public ApiQuery<List<AllocationView>> allocations(String id) {
    return http.list(ApiPath.of("node/{}/allocations", id), AllocationView.class);
  }

  public Response<MaintenancePlan> plan(NodePlanRequest request) {
    return http.write("PUT", ApiPath.of("steppe/nodes/plan"), request, MaintenancePlan.class);
  }

  public ApiQuery<List<TurnsView.TurnWaitView>> turns(String id) {
    return http.list(ApiPath.of("steppe/node/{}/turns", id), TurnsView.TurnWaitView.class);
  }

  public void drain(String id, DrainRequest request) {
    http.put(ApiPath.of("node/{}/drain", id), request);
  }

  public void setEligibility(String id, EligibilityRequest request) {
    http.put(ApiPath.of("node/{}/eligibility", id), request);
  }

  public ApiQuery<NodeMetaView> meta(String id) {
    return http.query(ApiPath.of("client/metadata").with("node_id", id), NodeMetaView.class);
  }

  /** A null value unsets its key. */
  public void applyMeta(String id, Map<String, @Nullable String> edits) {
    http.put(
        ApiPath.of("client/metadata").with("node_id", id),
        new NodeMetaView.NodeMetaRequest(null, edits));
  }

  /** Copies the log of a node's agent or, with an empty ID, of the server, without end. */
  public void monitor(String node, String level, boolean json, OutputStream to) {
    http.stream(
        ApiPath.of("agent/monitor")
            .with("node_id", node)
            .with("log_level", level)
            .with("log_json", json)
            .with("plain", true),
        to);
  }

  public void purge(String id) {
    http.put(ApiPath.of("node/{}/purge", id), Map.of());
  }

  public ApiQuery<List<NodePoolView>> pools() {
    return http.list(ApiPath.of("node/pools"), NodePoolView.class);
  }

  public ApiQuery<NodePoolView> pool(String name) {
    return http.query(ApiPath.of("node/pool/{}", name), NodePoolView.class);
  }

  public ApiQuery<List<NodeStub>> inPool(String name) {
    return http.list(ApiPath.of("node/pool/{}/nodes", name), NodeStub.class);
  }

  public ApiQuery<List<JobStub>> jobsInPool(String name) {
    return http.list(ApiPath.of("node/pool/{}/jobs", name), JobStub.class);
  }

  public void applyPool(NodePoolRequest request) {
    http.put(ApiPath.of("node/pools"), request);
  }

  public void deletePool(String name) {
    http.delete(ApiPath.of("node/pool/{}", name));
  }
}
