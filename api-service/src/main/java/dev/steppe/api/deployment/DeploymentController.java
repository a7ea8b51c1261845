package dev.steppe.api.deployment;

import dev.steppe.api.job.Jobs;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.deployment.DeploymentView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Optional;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Deployments")
class DeploymentController {
  private final Deployments deployments;
  private final Jobs jobs;
  private final BlockingReads reads;

  DeploymentController(Deployments deployments, Jobs jobs, BlockingReads reads) {
    this.deployments = deployments;
    this.jobs = jobs;
    this.reads = reads;
  }

  @Operation(summary = "List deployments")
  @Allow(with = Capability.READ_JOB, in = In.LISTED)
  @GetMapping("/v1/deployments")
  ResponseEntity<Iterable<DeploymentView>> listDeployments(ListQuery query, Caller caller) {
    long index = reads.await(query.read(), Topic.DEPLOYMENTS);
    return query.stream(
        index,
        deployments
            .list(query.read().scope().listed(), query.prefix(), query.start())
            .filter(stored -> caller.can(Capability.READ_JOB, stored.value().job().namespace()))
            .map(DeploymentViews::of),
        view -> ListQuery.creationOrder(view.createIndex(), view.id()));
  }

  @Operation(summary = "Read a deployment")
  @Allow(with = Capability.READ_JOB, in = In.DEPLOYMENT)
  @GetMapping("/v1/deployment/{id}")
  ResponseEntity<DeploymentView> getDeployment(
      @PathVariable UUID id, ReadQuery query, Caller caller) {
    Topic topic = Topic.job(deployments.get(id).value().job());
    return reads.answerOnChange(
        query,
        topic,
        () -> DeploymentViews.of(deployments.get(id), caller::readsLogsIn),
        DeploymentView::modifyIndex);
  }

  @Operation(summary = "List a job's deployments, newest first")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}/deployments")
  ResponseEntity<Iterable<DeploymentView>> listJobDeployments(
      @PathVariable String id, ReadQuery query) {
    JobKey key = query.scope().job(id);
    return reads.answer(
        query,
        Topic.job(key),
        () -> Responses.streamed(deployments.ofJob(key).map(DeploymentViews::of)));
  }

  @Operation(summary = "Read a job's latest deployment, or null if it has none")
  @Allow(with = Capability.READ_JOB)
  @GetMapping("/v1/job/{id}/deployment")
  ResponseEntity<Optional<DeploymentView>> getLatestJobDeployment(
      @PathVariable String id, ReadQuery query, Caller caller) {
    JobKey key = query.scope().job(id);
    return reads.answer(
        query,
        Topic.job(key),
        () ->
            jobs.find(key)
                .flatMap(deployments::latest)
                .map(latest -> DeploymentViews.of(latest, caller::readsLogsIn)));
  }
}
