package dev.steppe.client;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.evaluation.EvaluationResponse;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.job.ActionView;
import dev.steppe.wire.job.DispatchRequest;
import dev.steppe.wire.job.DispatchResponse;
import dev.steppe.wire.job.EvaluateRequest;
import dev.steppe.wire.job.JobRestartRequest;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.job.JobSummaryView;
import dev.steppe.wire.job.JobVersionsResponse;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.RebalanceRequest;
import dev.steppe.wire.job.RegisterRequest;
import dev.steppe.wire.job.RevertRequest;
import dev.steppe.wire.job.ScaleRequest;
import dev.steppe.wire.job.ScaleStatus;
import dev.steppe.wire.job.ScalingPolicyView;
import dev.steppe.wire.job.SubmissionView;
import dev.steppe.wire.job.TurnsView;
import dev.steppe.wire.job.VersionTag;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.plan.FitRequest;
import dev.steppe.wire.plan.JobFit;
import dev.steppe.wire.plan.OperationPlanRequest;
import dev.steppe.wire.plan.PlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** Jobs, and what belongs to one. */
public record JobsApi(Transport http) {
  public ApiQuery<List<JobStub>> list() {
    return http.list(ApiPath.of("jobs"), JobStub.class);
  }

  public ApiQuery<JobDocument> info(String id) {
    return http.query(ApiPath.of("job/{}", id), JobDocument.class);
  }

  public ApiQuery<JobSummaryView> summary(String id) {
    return http.query(ApiPath.of("job/{}/summary", id), JobSummaryView.class);
  }

  /** At most {@code limit} versions, counting down from {@code newest}. */
  public ApiQuery<JobVersionsResponse> versions(String id, boolean diffs, long newest, int limit) {
    return http.query(
        ApiPath.of("job/{}/versions", id)
            .with("diffs", diffs)
            .with("next_token", newest)
            .with("per_page", limit),
        JobVersionsResponse.class);
  }

  /** Copies all versions as JSON, which may not fit in memory. */
  public void copyVersions(String id, boolean diffs, OutputStream to) {
    http.stream(ApiPath.of("job/{}/versions", id).with("diffs", diffs).with("pretty", true), to);
  }

  /** The number of the version that has the tag. */
  public long taggedVersion(String id, String tag) {
    return http
        .query(ApiPath.of("job/{}/versions", id).with("tag", tag), JobVersionsResponse.class)
        .get()
        .versions()
        .stream()
        .map(JobHeader::of)
        .findFirst()
        .orElseThrow()
        .version();
  }

  public void tag(String id, String name, VersionTag.TagRequest request) {
    http.put(ApiPath.of("job/{}/versions/{}/tag", id, name), request);
  }

  public void untag(String id, String name) {
    http.delete(ApiPath.of("job/{}/versions/{}/tag", id, name));
  }

  public ApiQuery<SubmissionView> submission(String id, long version) {
    return http.query(
        ApiPath.of("job/{}/submission", id).with("version", version), SubmissionView.class);
  }

  public ApiQuery<List<AllocationView>> allocations(String id) {
    return http.list(ApiPath.of("job/{}/allocations", id), AllocationView.class);
  }

  public ApiQuery<List<EvaluationView>> evaluations(String id) {
    return http.list(ApiPath.of("job/{}/evaluations", id), EvaluationView.class);
  }

  public ApiQuery<List<DeploymentView>> deployments(String id) {
    return http.list(ApiPath.of("job/{}/deployments", id), DeploymentView.class);
  }

  public ApiQuery<DeploymentView> latestDeployment(String id) {
    return http.query(ApiPath.of("job/{}/deployment", id), DeploymentView.class);
  }

  public ApiQuery<ScaleStatus> scaleStatus(String id) {
    return http.query(ApiPath.of("job/{}/scale", id), ScaleStatus.class);
  }

  public ApiQuery<List<ActionView>> actions(String id) {
    return http.list(ApiPath.of("job/{}/actions", id), ActionView.class);
  }

  /** An empty {@code job} or {@code type} stands for all. */
  public ApiQuery<List<ScalingPolicyView.ScalingPolicyStub>> scalingPolicies(
      String job, String type) {
    return http.list(
        ApiPath.of("scaling/policies").with("job", job).with("type", type),
        ScalingPolicyView.ScalingPolicyStub.class);
  }

  public ApiQuery<ScalingPolicyView> scalingPolicy(String id) {
    return http.query(ApiPath.of("scaling/policy/{}", id), ScalingPolicyView.class);
  }

  public Response<PlanResponse> plan(String id, PlanRequest request) {
    return http.write("PUT", ApiPath.of("job/{}/plan", id), request, PlanResponse.class);
  }

  public List<JobFit> fit(FitRequest request) {
    return List.of(http.put(ApiPath.of("steppe/jobs/fit"), request, JobFit[].class));
  }

  public JobWriteResponse register(RegisterRequest request) {
    return http.put(ApiPath.of("jobs"), request, JobWriteResponse.class);
  }

  public JobWriteResponse stop(String id, boolean purge, boolean noShutdownDelay) {
    ApiPath path =
        ApiPath.of("job/{}", id).with("purge", purge).with("no_shutdown_delay", noShutdownDelay);
    return http.write("DELETE", path, null, JobWriteResponse.class).value();
  }

  public JobWriteResponse scale(String id, ScaleRequest request) {
    return http.put(ApiPath.of("job/{}/scale", id), request, JobWriteResponse.class);
  }

  public JobWriteResponse revert(String id, RevertRequest request) {
    return http.put(ApiPath.of("job/{}/revert", id), request, JobWriteResponse.class);
  }

  public JobWriteResponse redeploy(String id) {
    return http.put(ApiPath.of("steppe/job/{}/redeploy", id), Map.of(), JobWriteResponse.class);
  }

  public Response<PlanResponse> plan(String id, OperationPlanRequest request) {
    return http.write("PUT", ApiPath.of("steppe/job/{}/plan", id), request, PlanResponse.class);
  }

  public JobWriteResponse restart(String id, JobRestartRequest request) {
    return http.put(ApiPath.of("steppe/job/{}/restart", id), request, JobWriteResponse.class);
  }

  public JobWriteResponse rebalance(String id, RebalanceRequest request) {
    return http.put(ApiPath.of("steppe/job/{}/rebalance", id), request, JobWriteResponse.class);
  }

  public ApiQuery<TurnsView> turns(String id) {
    return http.query(ApiPath.of("steppe/job/{}/turns", id), TurnsView.class);
  }

  public void cancelTurns(String id) {
    http.delete(ApiPath.of("steppe/job/{}/turns", id));
  }

  public JobWriteResponse evaluate(String id, EvaluateRequest request) {
    return http.put(ApiPath.of("job/{}/evaluate", id), request, JobWriteResponse.class);
  }

  public DispatchResponse dispatch(String id, DispatchRequest request, String idempotencyToken) {
    return http.put(
        ApiPath.of("job/{}/dispatch", id).with("idempotency_token", idempotencyToken),
        request,
        DispatchResponse.class);
  }

  public EvaluationResponse forcePeriodic(String id) {
    return http.put(ApiPath.of("job/{}/periodic/force", id), Map.of(), EvaluationResponse.class);
  }
}
