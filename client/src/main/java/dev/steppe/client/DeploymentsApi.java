package dev.steppe.client;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.deployment.DeploymentWriteResponse;
import dev.steppe.wire.deployment.PauseRequest;
import dev.steppe.wire.deployment.PromoteRequest;
import java.util.List;
import java.util.Map;

/** Deployments. */
public record DeploymentsApi(Transport http) {
  public ApiQuery<List<DeploymentView>> list() {
    return http.list(ApiPath.of("deployments"), DeploymentView.class);
  }

  public ApiQuery<DeploymentView> info(String id) {
    return http.query(ApiPath.of("deployment/{}", id), DeploymentView.class);
  }

  public ApiQuery<List<AllocationView>> allocations(String id) {
    return http.list(ApiPath.of("deployment/allocations/{}", id), AllocationView.class);
  }

  public DeploymentWriteResponse promote(String id, PromoteRequest request) {
    return http.put(
        ApiPath.of("deployment/promote/{}", id), request, DeploymentWriteResponse.class);
  }

  public DeploymentWriteResponse pause(String id, PauseRequest request) {
    return http.put(ApiPath.of("deployment/pause/{}", id), request, DeploymentWriteResponse.class);
  }

  public DeploymentWriteResponse fail(String id) {
    return http.put(ApiPath.of("deployment/fail/{}", id), Map.of(), DeploymentWriteResponse.class);
  }
}
