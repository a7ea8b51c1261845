package dev.steppe.api.acl;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.steppe.api.audit.Act;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.store.Columns;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Commits;
import dev.steppe.api.store.Documents;
import dev.steppe.api.store.Labels;
import dev.steppe.api.store.Refusal;
import dev.steppe.api.store.Stored;
import dev.steppe.api.store.Topic;
import dev.steppe.core.acl.Permissions;
import dev.steppe.jobspec.hcl.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads and writes policies. */
@Component
public class Policies {
  public static final Topic TOPIC = new Topic("policies");

  private static final int MAX_RULES_CHARS = 64 * 1024;
  private static final int CACHED = 1000;

  private final JdbcClient jdbc;
  private final Commits commits;
  private final AuditTrail audit;

  /** By the text, which is read afresh for each request, so nothing here can go stale. */
  private final LoadingCache<String, Permissions> meanings =
      Caffeine.newBuilder()
          .maximumSize(CACHED)
          .build(rules -> Permissions.read(new Source("policy.hcl", rules)));

  Policies(JdbcClient jdbc, Commits commits, AuditTrail audit) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.audit = audit;
  }

  /** In order of name. */
  public List<Stored<Policy>> list() {
    return where("true");
  }

  public Optional<Stored<Policy>> find(String name) {
    return named(List.of(name)).stream().findFirst();
  }

  /** Those of the policies that exist. */
  public List<Stored<Policy>> named(List<String> names) {
    return where("name = ANY (?)", (Object) names.toArray(String[]::new));
  }

  /** Makes or changes a policy, and returns the index at which it is so. */
  public long apply(Policy policy) {
    Labels.checkName("policy", policy.name());
    Labels.checkText("description", policy.description());
    if (policy.name().equals("self")) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          "A policy cannot be named \"self\", which stands for the caller's own.");
    }
    if (policy.rules().length() > MAX_RULES_CHARS) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          "A policy's rules have at most %d characters.".formatted(MAX_RULES_CHARS));
    }
    Permissions _ = meanings.get(policy.rules());
    return find(policy.name())
        .filter(stored -> stored.value().equals(policy))
        .map(Stored::modifyIndex)
        .orElseGet(() -> commits.run(commit -> save(commit, policy)));
  }

  /** The tokens that name the policy stay, and lose what it allowed. */
  public long delete(String name) {
    return commits.run(commit -> {
      Policy before = find(name).orElseThrow(() -> Refusal.notFound("ACL policy")).value();
      jdbc.sql("DELETE FROM acl_policy WHERE name = ?").param(name).update();
      record(commit, "delete", name, fields(before), Map.of());
    });
  }

  Permissions permissionsOf(List<Stored<Policy>> policies) {
    return Permissions.joining(
        policies.stream().map(stored -> meanings.get(stored.value().rules())).toList());
  }

  private void save(Commit commit, Policy policy) {
    Optional<Policy> before = find(policy.name()).map(Stored::value);
    jdbc.sql(
            """
            INSERT INTO acl_policy VALUES (:name, :state::json, :index, :index, :now, :now)
            ON CONFLICT (name) DO UPDATE SET state = :state::json, modify_index = :index, modified_at = :now\
            """)
        .param("name", policy.name())
        .param("state", Documents.write(policy))
        .param("index", commit.index())
        .param("now", Columns.timestamp(commit.now()))
        .update();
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
        commit, new Act(Act.Kind.POLICY, verb, "", name, "", Act.Edit.between(before, after)));
  }

  private static Map<String, String> fields(Policy policy) {
    return Map.of("description", policy.description(), "rules", policy.rules());
  }

  private List<Stored<Policy>> where(String condition, Object... arguments) {
    return jdbc.sql("SELECT * FROM acl_policy WHERE %s ORDER BY name".formatted(condition))
        .params(arguments)
        .query(
            (row, _) -> Columns.stored(row, Documents.read(row.getString("state"), Policy.class)))
        .list();
  }
}
