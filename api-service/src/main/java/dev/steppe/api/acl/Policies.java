package dev.steppe.api.acl;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.core.acl.Permissions;
import dev.steppe.core.acl.WorkloadScope;
import dev.steppe.jobspec.hcl.source.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Reads and writes policies. */
@Component
public class Policies {
  static final Topic TOPIC = new Topic("policies");

  private static final int MAX_RULES_CHARS = 64 * 1024;
  private static final int CACHED = 1000;

  private final PolicyRows rows;
  private final Commits commits;
  private final AuditTrail audit;

  /** By the text, which is read afresh for each request, so nothing here can go stale. */
  private final LoadingCache<String, Permissions> parsed =
      Caffeine.newBuilder()
          .maximumSize(CACHED)
          .build(rules -> Permissions.read(new Source("policy.hcl", rules)));

  Policies(PolicyRows rows, Commits commits, AuditTrail audit) {
    this.rows = rows;
    this.commits = commits;
    this.audit = audit;
  }

  /** In order of name. */
  List<Stored<Policy>> list() {
    return rows.findByOrderByName().stream().map(PolicyRow::read).toList();
  }

  Optional<Stored<Policy>> find(String name) {
    return rows.findById(name).map(PolicyRow::read);
  }

  public boolean exists(String name) {
    return rows.existsById(name);
  }

  /** Those of the policies that exist. */
  List<Stored<Policy>> named(List<String> names) {
    return rows.findByNameInOrderByName(names).stream().map(PolicyRow::read).toList();
  }

  /** Those that are bound to some tasks of the namespace. */
  List<Stored<Policy>> boundIn(String namespace) {
    return rows.findByBoundNamespaceOrderByName(namespace).stream().map(PolicyRow::read).toList();
  }

  List<Stored<Policy>> boundTo(WorkloadScope task) {
    return covering(boundIn(task.namespace()), task);
  }

  static List<Stored<Policy>> covering(List<Stored<Policy>> bound, WorkloadScope task) {
    return bound.stream()
        .filter(stored -> Objects.requireNonNull(stored.value().boundTo()).covers(task))
        .toList();
  }

  /** Makes or changes a policy, and returns the index at which it is so. */
  long apply(Policy policy) {
    NameRules.checkName("policy", policy.name());
    NameRules.checkText("description", policy.description());
    if (policy.name().equals("self")) {
      throw Refusal.invalid(
          "A policy cannot be named \"self\", which stands for the caller's own.");
    }
    if (policy.rules().length() > MAX_RULES_CHARS) {
      throw Refusal.invalid(
          "A policy's rules have at most %d characters.".formatted(MAX_RULES_CHARS));
    }
    Permissions _ = parsed.get(policy.rules());
    return find(policy.name())
        .filter(stored -> stored.value().equals(policy))
        .map(Stored::modifyIndex)
        .orElseGet(() -> commits.runEvenOnHold(commit -> save(commit, policy)));
  }

  /** The tokens that name the policy stay, and lose what it allowed. */
  long delete(String name) {
    return commits.runEvenOnHold(commit -> {
      Policy before = find(name).orElseThrow(() -> Refusal.notFound("ACL policy")).value();
      rows.deleteById(name);
      record(commit, "delete", name, fields(before), Map.of());
    });
  }

  Permissions permissionsOf(List<Stored<Policy>> policies) {
    return Permissions.joining(
        policies.stream().map(stored -> parsed.get(stored.value().rules())).toList());
  }

  private void save(Commit commit, Policy policy) {
    Optional<Policy> before = find(policy.name()).map(Stored::value);
    PolicyRow row = rows.findById(policy.name()).orElseGet(PolicyRow::new);
    row.name = policy.name();
    row.boundNamespace = policy.boundTo() == null ? null : policy.boundTo().namespace();
    row.write(commit, policy);
    rows.save(row);
    record(
        commit,
        before.isEmpty() ? "create" : "update",
        policy.name(),
        before.map(Policies::fields).orElse(Map.of()),
        fields(policy));
  }

  private void record(
      Commit commit,
      String verb,
      String name,
      Map<String, String> before,
      Map<String, String> after) {
    commit.touch(TOPIC);
    audit.record(
        commit,
        new AuditEvent(
            AuditEvent.Kind.POLICY, verb, "", name, "", AuditEvent.Edit.between(before, after)));
  }

  private static Map<String, String> fields(Policy policy) {
    Map<String, String> fields =
        new HashMap<>(Map.of("description", policy.description(), "rules", policy.rules()));
    if (policy.boundTo() != null) {
      fields.put("bound to", policy.boundTo().describe());
    }
    return fields;
  }
}
