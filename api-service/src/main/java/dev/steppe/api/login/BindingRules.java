package dev.steppe.api.login;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.core.filter.FilterException;
import dev.steppe.core.filter.FilterExpression;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.json.WireNames;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Reads and writes binding rules. They share their auth methods' topic. */
@Component
class BindingRules {
  private final BindingRuleRows rows;
  private final AuthMethods methods;
  private final Commits commits;
  private final AuditTrail audit;

  BindingRules(BindingRuleRows rows, AuthMethods methods, Commits commits, AuditTrail audit) {
    this.rows = rows;
    this.methods = methods;
    this.commits = commits;
    this.audit = audit;
  }

  List<Stored<BindingRule>> list() {
    return rows.findAll().stream().map(BindingRuleRow::read).toList();
  }

  List<BindingRule> of(AuthMethod method) {
    return rows.findByAuthMethod(method.name()).stream().map(row -> row.read().value()).toList();
  }

  Stored<BindingRule> get(UUID id) {
    return rows.findById(id)
        .map(BindingRuleRow::read)
        .orElseThrow(() -> Refusal.notFound("ACL binding rule"));
  }

  Stored<BindingRule> create(BindingRule rule) {
    return commits.callEvenOnHold(commit -> save(commit, "create", rule, Map.of()));
  }

  Stored<BindingRule> update(BindingRule rule) {
    Stored<BindingRule> stored = get(rule.id());
    if (!stored.value().authMethod().equals(rule.authMethod())) {
      throw Refusal.invalid("A binding rule's AuthMethod cannot be changed. Make a new rule.");
    }
    return stored.value().equals(rule)
        ? stored
        : commits.callEvenOnHold(
            commit -> save(commit, "update", rule, fields(get(rule.id()).value())));
  }

  long delete(UUID id) {
    return commits.runEvenOnHold(commit -> {
      BindingRule before = get(id).value();
      rows.deleteById(id);
      record(commit, "delete", before, AuditEvent.Edit.between(fields(before), Map.of()));
    });
  }

  private Stored<BindingRule> save(
      Commit commit, String verb, BindingRule rule, Map<String, String> before) {
    check(rule, methods.require(rule.authMethod()));
    BindingRuleRow row = rows.findById(rule.id()).orElseGet(BindingRuleRow::new);
    row.id = rule.id();
    row.authMethod = rule.authMethod();
    row.write(commit, rule);
    record(commit, verb, rule, AuditEvent.Edit.between(before, fields(rule)));
    return rows.save(row).read();
  }

  private static void check(BindingRule rule, AuthMethod method) {
    NameRules.checkText("description", rule.description());
    if (rule.bindName().isEmpty() != (rule.bindType() == BindingRule.Type.MANAGEMENT)) {
      throw Refusal.invalid(
          "A rule for a role or policy needs a BindName, and one for management takes none.");
    }
    if (!rule.bindName().isEmpty()) {
      // The name of an auth method, and its type, are valid parts of any name.
      NameRules.checkName(
          WireNames.of(rule.bindType()), new NameFormat(rule.bindName()).check("BindName", method));
    }
    try {
      FilterExpression selector = FilterExpression.parse(rule.selector());
      if (selector.testsForNil()) {
        throw Refusal.invalid(
            "Invalid Selector: a claim is never nil. One that is absent is empty, so use `is empty` or `is not empty`.");
      }
      for (List<String> path : selector.selectors()) {
        if (!method.mappings().offers(path)) {
          throw Refusal.invalid(
              "Invalid Selector: the auth method maps no claim to %s. ClaimMappings gives value.NAME, and ListClaimMappings list.NAME."
                  .formatted(Names.quoted(String.join(".", path))));
        }
      }
    } catch (FilterException e) {
      throw Refusal.invalid("Invalid Selector: %s.".formatted(e.getMessage()));
    }
  }

  private void record(Commit commit, String verb, BindingRule rule, List<AuditEvent.Edit> edits) {
    commit.touch(AuthMethods.TOPIC);
    audit.record(
        commit,
        new AuditEvent(
            AuditEvent.Kind.BINDING_RULE,
            verb,
            "",
            rule.id().toString(),
            "Of auth method %s.".formatted(rule.authMethod()),
            edits));
  }

  private static Map<String, String> fields(BindingRule rule) {
    return Map.of(
        "description",
        rule.description(),
        "selector",
        rule.selector(),
        "bind type",
        WireNames.of(rule.bindType()),
        "bind name",
        rule.bindName());
  }
}
