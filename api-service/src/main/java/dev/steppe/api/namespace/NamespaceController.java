package dev.steppe.api.namespace;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.LooseObject;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.core.acl.Capability;
import dev.steppe.wire.cluster.NamespaceRequest;
import dev.steppe.wire.cluster.NamespaceView;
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
@Tag(name = "Namespaces")
class NamespaceController {
  private final Namespaces namespaces;
  private final BlockingReads reads;

  NamespaceController(Namespaces namespaces, BlockingReads reads) {
    this.namespaces = namespaces;
    this.reads = reads;
  }

  @Operation(summary = "List the namespaces in which the caller may do anything")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/namespaces")
  ResponseEntity<List<NamespaceView>> listNamespaces(ListQuery query, Caller caller) {
    return reads.list(
        query,
        Namespaces.TOPIC,
        () ->
            namespaces.list().stream()
                .map(NamespaceController::view)
                .filter(view -> view.name().startsWith(query.prefix()) && caller.sees(view.name()))
                .toList(),
        NamespaceView::name);
  }

  @Operation(summary = "Read a namespace")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/namespace/{name}")
  ResponseEntity<NamespaceView> getNamespace(
      @PathVariable String name, ReadQuery query, Caller caller) {
    if (!caller.sees(name)) {
      caller.require(Capability.LIST_JOBS, name);
    }
    return reads.answer(
        query,
        Namespaces.TOPIC,
        () -> view(namespaces.find(name).orElseThrow(() -> Refusal.notFound("Namespace"))));
  }

  @Operation(summary = "Make or change a namespace")
  @Allow(Who.MANAGERS)
  @WriteMapping("/v1/namespace")
  ResponseEntity<Void> applyNamespace(@RequestBody NamespaceRequest request) {
    return apply(RequestFields.required(request.name(), "Name"), request);
  }

  @Operation(summary = "Make or change the namespace of this name")
  @Allow(Who.MANAGERS)
  @WriteMapping("/v1/namespace/{name}")
  ResponseEntity<Void> updateNamespace(
      @PathVariable String name, @RequestBody NamespaceRequest request) {
    if (request.name() != null && !request.name().equals(name)) {
      throw Refusal.invalid("The namespace's Name is not the one in the path.");
    }
    return apply(name, request);
  }

  @Operation(summary = "Delete a namespace that has no variables, and no jobs but dead ones")
  @Allow(Who.MANAGERS)
  @DeleteMapping("/v1/namespace/{name}")
  ResponseEntity<Void> deleteNamespace(@PathVariable String name) {
    return Responses.done(namespaces.delete(name));
  }

  private ResponseEntity<Void> apply(String name, NamespaceRequest request) {
    RequestFields.refuse("A namespace's VaultConfiguration", request.vaultConfiguration());
    RequestFields.refuse("A namespace's ConsulConfiguration", request.consulConfiguration());
    var capabilities = new LooseObject("Capabilities", request.capabilities());
    var namespace =
        new Namespace(
            name,
            RequestFields.text(request.description()),
            RequestFields.map(request.meta()),
            RequestFields.text(request.quota()),
            pools(new LooseObject("NodePoolConfiguration", request.nodePoolConfiguration())),
            choices(capabilities, "TaskDrivers"),
            choices(capabilities, "NetworkModes"));
    capabilities.refuseTheRest();
    return Responses.done(namespaces.apply(namespace));
  }

  private static PoolRules pools(LooseObject sent) {
    String chosen = sent.text("Default");
    var rules =
        new PoolRules(
            chosen.isEmpty() ? PoolRules.DEFAULT : chosen,
            sent.texts("Allowed").orElse(null),
            sent.texts("Denied").orElse(List.of()));
    sent.refuseTheRest();
    return rules;
  }

  private static Choices choices(LooseObject sent, String kind) {
    return new Choices(
        sent.texts("Enabled" + kind).orElse(List.of()),
        sent.texts("Disabled" + kind).orElse(List.of()));
  }

  private static NamespaceView view(Stored<Namespace> stored) {
    Namespace namespace = stored.value();
    PoolRules pools = namespace.pools();
    return new NamespaceView(
        namespace.name(),
        namespace.description(),
        namespace.meta(),
        namespace.quota(),
        namespace.drivers().equals(Choices.ANY) && namespace.networkModes().equals(Choices.ANY)
            ? null
            : new NamespaceView.NamespaceCapabilities(
                namespace.drivers().enabled(),
                namespace.drivers().disabled(),
                namespace.networkModes().enabled(),
                namespace.networkModes().disabled()),
        pools.equals(PoolRules.ANY)
            ? null
            : new NamespaceView.NamespacePools(
                pools.defaultPool(), pools.allowed(), pools.denied()),
        stored.createIndex(),
        stored.modifyIndex());
  }
}
