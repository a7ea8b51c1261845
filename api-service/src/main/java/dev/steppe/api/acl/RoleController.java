package dev.steppe.api.acl;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.wire.acl.PolicyLink;
import dev.steppe.wire.acl.RoleRequest;
import dev.steppe.wire.acl.RoleView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access control")
class RoleController {
  private final AclRoles roles;
  private final Tokens tokens;
  private final BlockingReads reads;

  RoleController(AclRoles roles, Tokens tokens, BlockingReads reads) {
    this.roles = roles;
    this.tokens = tokens;
    this.reads = reads;
  }

  @Operation(summary = "List every role, or without a management token the caller's own")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/acl/roles")
  ResponseEntity<List<RoleView>> listRoles(ListQuery query, Caller caller) {
    return reads.list(
        query,
        AclRoles.TOPIC,
        () -> visibleTo(caller).filter(role -> role.id().startsWith(query.prefix())).toList(),
        RoleView::name);
  }

  @Operation(summary = "Read a role; without a management token, only one of the caller's own")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/acl/role/{id}")
  ResponseEntity<RoleView> getRole(@PathVariable String id, ReadQuery query, Caller caller) {
    return reads.answer(query, AclRoles.TOPIC, () -> one(caller, role -> role.id().equals(id)));
  }

  @Operation(
      summary = "Read a role by its name; without a management token, only one of the caller's own")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/acl/role/name/{name}")
  ResponseEntity<RoleView> getRoleByName(
      @PathVariable String name, ReadQuery query, Caller caller) {
    return reads.answer(query, AclRoles.TOPIC, () -> one(caller, role -> role.name().equals(name)));
  }

  @Operation(summary = "Make a role")
  @Allow(Who.MANAGERS)
  @WriteMapping("/v1/acl/role")
  ResponseEntity<RoleView> createRole(@RequestBody RoleRequest request) {
    return written(roles.create(role(UUID.randomUUID(), request)));
  }

  @Operation(summary = "Change a role, for every token that holds it")
  @Allow(Who.MANAGERS)
  @WriteMapping("/v1/acl/role/{id}")
  ResponseEntity<RoleView> updateRole(@PathVariable UUID id, @RequestBody RoleRequest request) {
    return written(roles.update(role(id, request)));
  }

  @Operation(summary = "Delete a role; the tokens that hold it lose what it allowed")
  @Allow(Who.MANAGERS)
  @DeleteMapping("/v1/acl/role/{id}")
  ResponseEntity<Void> deleteRole(@PathVariable UUID id) {
    return Responses.done(roles.delete(id));
  }

  private Stream<RoleView> visibleTo(Caller caller) {
    List<Stored<AclRole>> visible =
        caller.isManagement()
            ? roles.list()
            : caller
                .accessor()
                .map(accessor -> roles.heldBy(tokens.get(accessor).value()))
                .orElse(List.of());
    return visible.stream().map(RoleController::view);
  }

  private RoleView one(Caller caller, Predicate<RoleView> wanted) {
    return visibleTo(caller)
        .filter(wanted)
        .findFirst()
        .orElseThrow(() -> {
          caller.requireManagement();
          return Refusal.notFound("ACL role");
        });
  }

  private static AclRole role(UUID id, RoleRequest request) {
    if (!List.of("", id.toString()).contains(RequestFields.text(request.id()))) {
      throw Refusal.invalid("A role's ID cannot be chosen or changed.");
    }
    return new AclRole(
        id,
        RequestFields.text(request.name()),
        RequestFields.text(request.description()),
        RequestFields.set(request.policies()).stream()
            .map(link -> RequestFields.text(link.name()))
            .sorted()
            .toList());
  }

  private static ResponseEntity<RoleView> written(Stored<AclRole> stored) {
    return Responses.at(stored.modifyIndex(), view(stored));
  }

  private static RoleView view(Stored<AclRole> stored) {
    AclRole role = stored.value();
    return new RoleView(
        role.id().toString(),
        role.name(),
        role.description(),
        role.policies().stream().map(PolicyLink::new).toList(),
        stored.createIndex(),
        stored.modifyIndex());
  }
}
