package dev.steppe.client;

import dev.steppe.wire.cluster.AgentHealth;
import dev.steppe.wire.cluster.MembersResponse;
import dev.steppe.wire.cluster.NamespaceRequest;
import dev.steppe.wire.cluster.NamespaceView;
import dev.steppe.wire.cluster.QuotaRequest;
import dev.steppe.wire.cluster.QuotaUsage;
import dev.steppe.wire.cluster.QuotaView;
import dev.steppe.wire.cluster.RecoveryPlan;
import dev.steppe.wire.cluster.RecoveryRequest;
import dev.steppe.wire.cluster.SchedulerConfiguration;
import dev.steppe.wire.cluster.SearchRequest;
import dev.steppe.wire.cluster.SearchResponse;
import dev.steppe.wire.problem.ProblemList;
import dev.steppe.wire.service.ServiceStatus;
import dev.steppe.wire.service.ServiceSummary;
import java.util.List;
import java.util.Map;

/** Servers, namespaces, services and search. */
public record ClusterApi(Transport http) {
  /** The address of the server that answers, since all are equals. */
  public ApiQuery<String> leader() {
    return http.query(ApiPath.of("status/leader"), String.class);
  }

  public ApiQuery<MembersResponse> members() {
    return http.query(ApiPath.of("agent/members"), MembersResponse.class);
  }

  public ApiQuery<List<NamespaceView>> namespaces() {
    return http.list(ApiPath.of("namespaces"), NamespaceView.class);
  }

  public ApiQuery<NamespaceView> namespace(String name) {
    return http.query(ApiPath.of("namespace/{}", name), NamespaceView.class);
  }

  public void applyNamespace(NamespaceRequest request) {
    http.put(ApiPath.of("namespace"), request);
  }

  public void deleteNamespace(String name) {
    http.delete(ApiPath.of("namespace/{}", name));
  }

  public ApiQuery<List<QuotaView>> quotas() {
    return http.list(ApiPath.of("quotas"), QuotaView.class);
  }

  public ApiQuery<QuotaView> quota(String name) {
    return http.query(ApiPath.of("quota/{}", name), QuotaView.class);
  }

  public ApiQuery<QuotaUsage> quotaUsage(String name) {
    return http.query(ApiPath.of("quota/usage/{}", name), QuotaUsage.class);
  }

  public void applyQuota(QuotaRequest request) {
    http.put(ApiPath.of("quota"), request);
  }

  public void deleteQuota(String name) {
    http.delete(ApiPath.of("quota/{}", name));
  }

  public ApiQuery<List<ServiceSummary>> services() {
    return http.list(ApiPath.of("steppe/services"), ServiceSummary.class);
  }

  public ApiQuery<ServiceStatus> service(String name, int writes) {
    return http.query(
        ApiPath.of("steppe/service/{}", name).with("writes", writes), ServiceStatus.class);
  }

  public SearchResponse search(SearchRequest request) {
    return http.put(ApiPath.of("search"), request, SearchResponse.class);
  }

  public ApiQuery<ProblemList> problems() {
    return http.query(ApiPath.of("steppe/problems"), ProblemList.class);
  }

  public ApiQuery<ProblemList> problemsOf(String job) {
    return http.query(ApiPath.of("steppe/job/{}/problems", job), ProblemList.class);
  }

  public ApiQuery<AgentHealth> health() {
    return http.query(ApiPath.of("agent/health"), AgentHealth.class);
  }

  public RecoveryPlan planRecovery(RecoveryRequest request) {
    return http.put(ApiPath.of("steppe/recovery/plan"), request, RecoveryPlan.class);
  }

  /** Refused unless the request has the digest of the plan as it is now. */
  public void recover(RecoveryRequest request) {
    http.putAndWait(ApiPath.of("steppe/recovery"), request);
  }

  public ApiQuery<SchedulerConfiguration.SchedulerConfigurationResponse> schedulerConfiguration() {
    return http.query(
        ApiPath.of("operator/scheduler/configuration"),
        SchedulerConfiguration.SchedulerConfigurationResponse.class);
  }

  /** False if the configuration's index is not {@code checkIndex}. */
  public boolean setPreemption(
      SchedulerConfiguration.PreemptionConfig preemption, long checkIndex) {
    return http.put(
            ApiPath.of("operator/scheduler/configuration").with("cas", checkIndex),
            new SchedulerConfiguration(null, preemption, null, false, false, 0, 0),
            SchedulerConfiguration.SchedulerUpdateResponse.class)
        .updated();
  }

  public void collectGarbage() {
    http.put(ApiPath.of("system/gc"), Map.of());
  }

  /** Lets this client's namespace register a Consul service name that another has. */
  public void shareService(String name) {
    http.put(ApiPath.of("steppe/service/{}/share", name), Map.of());
  }

  public void unshareService(String name) {
    http.delete(ApiPath.of("steppe/service/{}/share", name));
  }

  /** With no limits. */
  public void applyNamespace(String name, String description, Map<String, String> meta) {
    applyNamespace(new NamespaceRequest(name, description, meta, null, null, null, null, null));
  }
}
