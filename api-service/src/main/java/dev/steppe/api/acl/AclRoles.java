package dev.steppe.api.acl;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.jobspec.text.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Reads and writes roles. */
@Component
public class AclRoles {
  static final Topic TOPIC = new Topic("roles");
  private static final int MAX_POLICIES = 100;

  private final RoleRows rows;
  private final Policies policies;
  private final Commits commits;
  private final AuditTrail audit;

  AclRoles(RoleRows rows, Policies policies, Commits commits, AuditTrail audit) {
    this.rows = rows;
    this.policies = policies;
    this.commits = commits;
    this.audit = audit;
  }

  List<Stored<AclRole>> list() {
    return rows.findByOrderByName().stream().map(RoleRow::read).toList();
  }

  Stored<AclRole> get(UUID id) {
    return rows.findById(id).map(RoleRow::read).orElseThrow(() -> Refusal.notFound("ACL role"));
  }

  public Optional<AclRole> named(String name) {
    return rows.findByName(name).map(row -> row.read().value());
  }

  /** Those of the token's roles that still exist. */
  List<Stored<AclRole>> heldBy(Token token) {
    return token.roles().isEmpty()
        ? List.of()
        : rows.findByIdInOrderByName(token.roles()).stream().map(RoleRow::read).toList();
  }

  /** The names of the token's own policies, and of its roles'. */
  List<String> policiesOf(Token token) {
    return Stream.concat(
            token.policies().stream(),
            heldBy(token).stream().flatMap(role -> role.value().policies().stream()))
        .distinct()
        .toList();
  }

  Stored<AclRole> create(AclRole role) {
    return commits.callEvenOnHold(commit -> save(commit, "create", role, Map.of()));
  }

  Stored<AclRole> update(AclRole role) {
    Stored<AclRole> stored = get(role.id());
    return stored.value().equals(role)
        ? stored
        : commits.callEvenOnHold(
            commit -> save(commit, "update", role, fields(get(role.id()).value())));
  }

  /** The tokens that hold the role stay, and lose what it allowed. */
  long delete(UUID id) {
    return commits.runEvenOnHold(commit -> {
      AclRole before = get(id).value();
      rows.deleteById(id);
      record(commit, "delete", before, AuditEvent.Edit.between(fields(before), Map.of()));
    });
  }

  private Stored<AclRole> save(
      Commit commit, String verb, AclRole role, Map<String, String> before) {
    check(role);
    RoleRow row = rows.findById(role.id()).orElseGet(RoleRow::new);
    row.id = role.id();
    row.name = role.name();
    row.write(commit, role);
    record(commit, verb, role, AuditEvent.Edit.between(before, fields(role)));
    return rows.save(row).read();
  }

  private void check(AclRole role) {
    NameRules.checkName("role", role.name());
    NameRules.checkText("description", role.description());
    if (role.policies().isEmpty() || role.policies().size() > MAX_POLICIES) {
      throw Refusal.invalid("A role needs from 1 to %d policies.".formatted(MAX_POLICIES));
    }
    for (String policy : role.policies()) {
      NameRules.checkName("policy", policy);
      if (!policies.exists(policy)) {
        throw Refusal.invalid("There is no policy %s.".formatted(Names.quoted(policy)));
      }
    }
    if (named(role.name()).filter(other -> !other.id().equals(role.id())).isPresent()) {
      throw Refusal.invalid("A role named %s already exists.".formatted(Names.quoted(role.name())));
    }
  }

  private void record(Commit commit, String verb, AclRole role, List<AuditEvent.Edit> edits) {
    // A token shows its roles' names, and its holder is shown their policies.
    List.of(TOPIC, Tokens.TOPIC, Policies.TOPIC).forEach(commit::touch);
    audit.record(commit, new AuditEvent(AuditEvent.Kind.ROLE, verb, "", role.name(), "", edits));
  }

  private static Map<String, String> fields(AclRole role) {
    return Map.of(
        "id",
        role.id().toString(),
        "name",
        role.name(),
        "description",
        role.description(),
        "policies",
        String.join(", ", role.policies()));
  }
}
