package dev.steppe.api.acl;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.WorkloadScope;
import dev.steppe.wire.acl.PolicyRequest;
import dev.steppe.wire.acl.PolicyView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access control")
class PolicyController {
  private static final List<String> JOB_ACL = List.of("Namespace", "JobID", "Group", "Task");

  private final Policies policies;
  private final Tokens tokens;
  private final AclRoles roles;
  private final BlockingReads reads;

  PolicyController(Policies policies, Tokens tokens, AclRoles roles, BlockingReads reads) {
    this.roles = roles;
    this.policies = policies;
    this.tokens = tokens;
    this.reads = reads;
  }

  @Operation(summary = "List every policy, or without a management token the caller's own")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/acl/policies")
  ResponseEntity<List<PolicyView>> listPolicies(ListQuery query, Caller caller) {
    return reads.list(
        query,
        Policies.TOPIC,
        () ->
            (caller.isManagement() ? policies.list() : policies.named(heldBy(caller)))
                .stream()
                    .map(PolicyController::view)
                    .filter(policy -> policy.name().startsWith(query.prefix()))
                    .toList(),
        PolicyView::name);
  }

  @Operation(summary = "List the policies of the caller's token")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/acl/policy/self")
  List<PolicyView> listOwnPolicies(Caller caller) {
    return policies.named(heldBy(caller)).stream().map(PolicyController::view).toList();
  }

  @Operation(summary = "Read a policy; without a management token, only one of the caller's own")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/acl/policy/{name}")
  ResponseEntity<PolicyView> getPolicy(@PathVariable String name, ReadQuery query, Caller caller) {
    if (!heldBy(caller).contains(name)) {
      caller.requireManagement();
    }
    return reads.answer(
        query,
        Policies.TOPIC,
        () -> view(policies.find(name).orElseThrow(() -> Refusal.notFound("ACL policy"))));
  }

  @Operation(summary = "Make or change a policy")
  @Allow(Who.MANAGERS)
  @WriteMapping("/v1/acl/policy/{name}")
  ResponseEntity<Void> applyPolicy(@PathVariable String name, @RequestBody PolicyRequest request) {
    if (request.name() != null && !request.name().equals(name)) {
      throw Refusal.invalid("The policy's Name is not the one in the path.");
    }

    return Responses.done(
        policies.apply(
            new Policy(
                name,
                RequestFields.text(request.description()),
                RequestFields.required(request.rules(), "Rules"),
                binding(RequestFields.map(request.jobAcl())))));
  }

  @Operation(summary = "Delete a policy; the tokens that name it lose what it allowed")
  @Allow(Who.MANAGERS)
  @DeleteMapping("/v1/acl/policy/{name}")
  ResponseEntity<Void> deletePolicy(@PathVariable String name) {
    return Responses.done(policies.delete(name));
  }

  private static @Nullable WorkloadScope binding(Map<String, String> given) {
    if (!JOB_ACL.containsAll(given.keySet())) {
      throw Refusal.invalid("JobACL takes only %s.".formatted(String.join(", ", JOB_ACL)));
    }
    List<String> parts = JOB_ACL.stream().map(key -> given.getOrDefault(key, "")).toList();
    if (parts.stream().allMatch(String::isEmpty)) {
      return null;
    }
    if (parts.stream().dropWhile(part -> !part.isEmpty()).anyMatch(part -> !part.isEmpty())) {
      throw Refusal.invalid(
          "In JobACL, a Task needs a Group, a Group a JobID, and a JobID a Namespace.");
    }
    NameRules.checkName("namespace", parts.getFirst());
    return new WorkloadScope(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
  }

  private List<String> heldBy(Caller caller) {
    Optional<WorkloadScope> task = caller.workload();
    if (task.isPresent()) {
      return policies.boundTo(task.get()).stream().map(stored -> stored.value().name()).toList();
    }
    return caller
        .accessor()
        .map(accessor -> roles.policiesOf(tokens.get(accessor).value()))
        .orElse(List.of(Policy.ANONYMOUS));
  }

  private static PolicyView view(Stored<Policy> stored) {
    Policy policy = stored.value();
    WorkloadScope bound = policy.boundTo();
    return new PolicyView(
        policy.name(),
        policy.description(),
        policy.rules(),
        bound == null
            ? null
            : Map.of(
                "Namespace",
                bound.namespace(),
                "JobID",
                bound.job(),
                "Group",
                bound.group(),
                "Task",
                bound.task()),
        stored.createIndex(),
        stored.modifyIndex());
  }
}
