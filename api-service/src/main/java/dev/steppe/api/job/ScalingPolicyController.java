package dev.steppe.api.job;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.core.acl.Capability;
import dev.steppe.wire.job.ScalingPolicyView;
import dev.steppe.wire.job.ScalingPolicyView.ScalingPolicyStub;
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
@Tag(name = "Jobs")
class ScalingPolicyController {
  private final Jobs jobs;
  private final ScalingPolicies policies;
  private final BlockingReads reads;

  ScalingPolicyController(Jobs jobs, ScalingPolicies policies, BlockingReads reads) {
    this.policies = policies;
    this.jobs = jobs;
    this.reads = reads;
  }

  @Operation(summary = "List the scaling blocks of groups and tasks")
  @Allow(
      with = {Capability.LIST_SCALING_POLICIES, Capability.READ_JOB},
      in = In.LISTED)
  @GetMapping("/v1/scaling/policies")
  ResponseEntity<List<ScalingPolicyStub>> listScalingPolicies(
      @RequestParam(defaultValue = "") String job,
      @RequestParam(defaultValue = "") String type,
      ListQuery query,
      Caller caller) {
    return reads.list(
        query,
        Topic.JOBS,
        () ->
            jobs.list(query.read().scope().listed(), job)
                .filter(each -> job.isEmpty() || each.key().id().equals(job))
                .filter(each ->
                    caller.can(Capability.LIST_SCALING_POLICIES, each.key().namespace())
                        || caller.can(Capability.READ_JOB, each.key().namespace()))
                .flatMap(each -> ScalingPolicies.of(each).stream())
                .filter(
                    each -> each.type().startsWith(type) && each.id().startsWith(query.prefix()))
                .map(ScalingPolicyView::stub)
                .toList(),
        ScalingPolicyStub::id);
  }

  @Operation(summary = "Read a scaling block")
  @Allow(
      with = {Capability.READ_SCALING_POLICY, Capability.READ_JOB},
      in = In.SCALING_POLICY)
  @GetMapping("/v1/scaling/policy/{id}")
  ResponseEntity<ScalingPolicyView> getScalingPolicy(@PathVariable UUID id, ReadQuery query) {
    return reads.answer(query, Topic.job(policies.jobOf(id)), () -> policies.get(id));
  }
}
