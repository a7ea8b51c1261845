package dev.steppe.api.quota;

import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.namespace.Quota;
import dev.steppe.api.namespace.Quotas;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.LooseObject;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.api.scheduling.QuotaLedger;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Charge;
import dev.steppe.wire.cluster.QuotaRequest;
import dev.steppe.wire.cluster.QuotaUsage;
import dev.steppe.wire.cluster.QuotaView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@Allow(Who.KNOWN_CALLERS)
@RestController
@Tag(name = "Namespaces")
class QuotaController {
  /** Nomad's clients find a limit's use by it. There is one limit, as there is one region. */
  private static final String HASH =
      Base64.getEncoder().encodeToString(NamespaceScope.REGION.getBytes(StandardCharsets.UTF_8));

  private final Quotas quotas;
  private final Namespaces namespaces;
  private final QuotaLedger ledger;
  private final BlockingReads reads;

  QuotaController(Quotas quotas, Namespaces namespaces, QuotaLedger ledger, BlockingReads reads) {
    this.quotas = quotas;
    this.namespaces = namespaces;
    this.ledger = ledger;
    this.reads = reads;
  }

  @Operation(summary = "List the quotas that the caller may read")
  @GetMapping("/v1/quotas")
  ResponseEntity<List<QuotaView>> listQuotas(ListQuery query, Caller caller) {
    return reads.list(
        query,
        Quotas.TOPIC,
        () -> visible(query, caller).map(QuotaController::view).toList(),
        QuotaView::name);
  }

  @Operation(summary = "Read a quota")
  @GetMapping("/v1/quota/{name}")
  ResponseEntity<QuotaView> getQuota(@PathVariable String name, ReadQuery query, Caller caller) {
    requireToRead(caller, name);
    return reads.answer(query, Quotas.TOPIC, () -> view(quotas.get(name)));
  }

  @Operation(summary = "List what is charged to the quotas that the caller may read")
  @GetMapping("/v1/quota-usages")
  ResponseEntity<List<QuotaUsage>> listQuotaUsages(ListQuery query, Caller caller) {
    return reads.list(
        query,
        Topic.JOBS,
        () -> visible(query, caller).map(quota -> usage(quota, caller)).toList(),
        QuotaUsage::name);
  }

  @Operation(summary = "Read what is charged to a quota")
  @GetMapping("/v1/quota/usage/{name}")
  ResponseEntity<QuotaUsage> getQuotaUsage(
      @PathVariable String name, ReadQuery query, Caller caller) {
    requireToRead(caller, name);
    return reads.answer(query, Topic.JOBS, () -> usage(quotas.get(name), caller));
  }

  @Operation(summary = "Make or change a quota")
  @WriteMapping("/v1/quota")
  ResponseEntity<Void> applyQuota(@RequestBody QuotaRequest request, Caller caller) {
    return updateQuota(RequestFields.text(request.name()), request, caller);
  }

  @Operation(summary = "Make or change the quota of this name")
  @WriteMapping("/v1/quota/{name}")
  ResponseEntity<Void> updateQuota(
      @PathVariable String name, @RequestBody QuotaRequest request, Caller caller) {
    caller.require(Privilege.QUOTA_WRITE);
    if (request.name() != null && !request.name().equals(name)) {
      throw Refusal.invalid("The quota's Name is not the one in the path.");
    }
    LooseObject limit = limitOf(request);
    var quota =
        new Quota(
            name,
            RequestFields.text(request.description()),
            limit.number("CPU"),
            limit.number("MemoryMB"));
    limit.refuseTheRest();
    return Responses.done(quotas.apply(quota));
  }

  @Operation(summary = "Delete a quota that no namespace has")
  @DeleteMapping("/v1/quota/{name}")
  ResponseEntity<Void> deleteQuota(@PathVariable String name, Caller caller) {
    caller.require(Privilege.QUOTA_WRITE);
    return Responses.done(quotas.delete(name));
  }

  private static LooseObject limitOf(QuotaRequest request) {
    List<QuotaRequest.QuotaLimitRequest> limits =
        Objects.requireNonNullElse(request.limits(), List.of());
    if (limits.isEmpty()) {
      return new LooseObject("RegionLimit", null);
    }
    QuotaRequest.QuotaLimitRequest limit = limits.getFirst();
    if (limits.size() > 1 || limit == null || !NamespaceScope.REGION.equals(limit.region())) {
      throw Refusal.invalid(
          "A quota has one limit, whose Region is \"global\": there is no other region.");
    }
    RequestFields.refuse("VariablesLimit", limit.variablesLimit());
    return new LooseObject("RegionLimit", limit.regionLimit());
  }

  private Stream<Stored<Quota>> visible(ListQuery query, Caller caller) {
    return quotas.list().stream()
        .filter(quota ->
            quota.value().name().startsWith(query.prefix())
                && (caller.can(Privilege.QUOTA_READ) || isBoundBy(caller, quota.value().name())));
  }

  private void requireToRead(Caller caller, String quota) {
    if (!isBoundBy(caller, quota)) {
      caller.require(Privilege.QUOTA_READ);
    }
  }

  private boolean isBoundBy(Caller caller, String quota) {
    return namespaces.withQuota(quota).stream().anyMatch(caller::sees);
  }

  private QuotaUsage usage(Stored<Quota> quota, Caller caller) {
    Map<JobKey, Charge> charges = ledger.charges(quota.value().name());
    Charge sum = charges.values().stream().reduce(Charge.NONE, Charge::plus);
    List<QuotaUsage.QuotaCharge> jobs =
        charges.entrySet().stream()
            .filter(each -> !each.getValue().equals(Charge.NONE))
            .map(each ->
                new QuotaUsage.QuotaCharge(
                    each.getKey().namespace(),
                    each.getKey().id(),
                    each.getValue().cpuMhz(),
                    each.getValue().memoryMb()))
            .sorted(
                Comparator.comparing(QuotaUsage.QuotaCharge::namespace)
                    .thenComparing(QuotaUsage.QuotaCharge::jobId))
            .toList();
    return new QuotaUsage(
        quota.value().name(),
        Map.of(HASH, limit(sum.cpuMhz(), sum.memoryMb())),
        caller.visible(jobs, Capability.LIST_JOBS, QuotaUsage.QuotaCharge::namespace),
        quota.createIndex(),
        quota.modifyIndex());
  }

  private static QuotaView view(Stored<Quota> stored) {
    Quota quota = stored.value();
    return new QuotaView(
        quota.name(),
        quota.description(),
        List.of(limit(quota.cpuMhz(), quota.memoryMb())),
        stored.createIndex(),
        stored.modifyIndex());
  }

  private static QuotaView.QuotaLimit limit(long cpuMhz, long memoryMb) {
    return new QuotaView.QuotaLimit(
        NamespaceScope.REGION, new QuotaView.QuotaResources(cpuMhz, memoryMb), HASH);
  }
}
