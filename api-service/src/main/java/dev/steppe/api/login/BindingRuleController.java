package dev.steppe.api.login;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.wire.acl.BindingRuleRequest;
import dev.steppe.wire.acl.BindingRuleView;
import dev.steppe.wire.json.WireNames;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access control")
@Allow(Who.MANAGERS)
class BindingRuleController {
  private final BindingRules rules;
  private final BlockingReads reads;

  BindingRuleController(BindingRules rules, BlockingReads reads) {
    this.rules = rules;
    this.reads = reads;
  }

  @Operation(summary = "List binding rules")
  @GetMapping("/v1/acl/binding-rules")
  ResponseEntity<List<BindingRuleView>> listBindingRules(ListQuery query) {
    return reads.list(
        query,
        AuthMethods.TOPIC,
        () ->
            rules.list().stream()
                .map(BindingRuleController::view)
                .filter(rule -> rule.id().startsWith(query.prefix()))
                .toList(),
        rule -> ListQuery.creationOrder(rule.createIndex(), rule.id()));
  }

  @Operation(summary = "Read a binding rule")
  @GetMapping("/v1/acl/binding-rule/{id}")
  ResponseEntity<BindingRuleView> getBindingRule(@PathVariable UUID id, ReadQuery query) {
    return reads.answer(query, AuthMethods.TOPIC, () -> view(rules.get(id)));
  }

  @Operation(summary = "Make a binding rule")
  @WriteMapping("/v1/acl/binding-rule")
  ResponseEntity<BindingRuleView> createBindingRule(@RequestBody BindingRuleRequest request) {
    var blank =
        new BindingRule(
            UUID.randomUUID(),
            "",
            RequestFields.required(request.authMethod(), "AuthMethod"),
            "",
            type(RequestFields.text(request.bindType())),
            "");
    return written(rules.create(changed(blank, request)));
  }

  @Operation(summary = "Change a binding rule, for those who sign in from now on")
  @WriteMapping("/v1/acl/binding-rule/{id}")
  ResponseEntity<BindingRuleView> updateBindingRule(
      @PathVariable UUID id, @RequestBody BindingRuleRequest request) {
    return written(rules.update(changed(rules.get(id).value(), request)));
  }

  @Operation(summary = "Delete a binding rule; the tokens that it shaped last until they expire")
  @DeleteMapping("/v1/acl/binding-rule/{id}")
  ResponseEntity<Void> deleteBindingRule(@PathVariable UUID id) {
    return Responses.done(rules.delete(id));
  }

  private static BindingRule changed(BindingRule rule, BindingRuleRequest request) {
    if (!List.of("", rule.id().toString()).contains(RequestFields.text(request.id()))) {
      throw Refusal.invalid("A binding rule's ID cannot be chosen or changed.");
    }
    String method = RequestFields.text(request.authMethod());
    String type = RequestFields.text(request.bindType());
    return new BindingRule(
        rule.id(),
        Objects.requireNonNullElse(request.description(), rule.description()),
        method.isEmpty() ? rule.authMethod() : method,
        Objects.requireNonNullElse(request.selector(), rule.selector()),
        type.isEmpty() ? rule.bindType() : type(type),
        Objects.requireNonNullElse(request.bindName(), rule.bindName()));
  }

  private static BindingRule.Type type(String text) {
    return Stream.of(BindingRule.Type.values())
        .filter(type -> WireNames.of(type).equals(text))
        .findFirst()
        .orElseThrow(() -> Refusal.invalid("BindType must be role, policy or management."));
  }

  private static ResponseEntity<BindingRuleView> written(Stored<BindingRule> stored) {
    return Responses.at(stored.modifyIndex(), view(stored));
  }

  private static BindingRuleView view(Stored<BindingRule> stored) {
    BindingRule rule = stored.value();
    return new BindingRuleView(
        rule.id().toString(),
        rule.description(),
        rule.authMethod(),
        rule.selector(),
        WireNames.of(rule.bindType()),
        rule.bindName(),
        stored.createdAt(),
        stored.modifiedAt(),
        stored.createIndex(),
        stored.modifyIndex());
  }
}
