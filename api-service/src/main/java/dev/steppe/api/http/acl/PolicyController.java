package dev.steppe.api.http.acl;

import dev.steppe.api.acl.Policies;
import dev.steppe.api.acl.Policy;
import dev.steppe.api.acl.Tokens;
import dev.steppe.api.http.query.Answers;
import dev.steppe.api.http.query.Bodies;
import dev.steppe.api.http.query.ListQuery;
import dev.steppe.api.http.query.ReadQuery;
import dev.steppe.api.http.query.Reads;
import dev.steppe.api.http.query.WriteMapping;
import dev.steppe.api.security.Allow;
import dev.steppe.api.security.Caller;
import dev.steppe.api.security.Who;
import dev.steppe.api.store.Refusal;
import dev.steppe.api.store.Stored;
import dev.steppe.wire.acl.PolicyRequest;
import dev.steppe.wire.acl.PolicyView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access control")
class PolicyController {
  private final Policies policies;
  private final Tokens tokens;
  private final Reads reads;

  PolicyController(Policies policies, Tokens tokens, Reads reads) {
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
      throw Bodies.invalid("The policy's Name is not the one in the path.");
    }
    if (Bodies.map(request.jobAcl()).values().stream().anyMatch(value -> !value.isEmpty())) {
      throw Bodies.invalid(
          "JobACL is not supported: tasks have no workload identity to attach a policy to.");
    }
    return Answers.done(
        policies.apply(
            new Policy(
                name,
                Bodies.text(request.description()),
                Bodies.required(request.rules(), "Rules"))));
  }

  @Operation(summary = "Delete a policy; the tokens that name it lose what it allowed")
  @Allow(Who.MANAGERS)
  @DeleteMapping("/v1/acl/policy/{name}")
  ResponseEntity<Void> deletePolicy(@PathVariable String name) {
    return Answers.done(policies.delete(name));
  }

  private List<String> heldBy(Caller caller) {
    return caller
        .accessor()
        .map(accessor -> tokens.get(accessor).value().policies())
        .orElse(List.of(Policy.ANONYMOUS));
  }

  private static PolicyView view(Stored<Policy> stored) {
    Policy policy = stored.value();
    return new PolicyView(
        policy.name(),
        policy.description(),
        policy.rules(),
        stored.createIndex(),
        stored.modifyIndex());
  }
}
