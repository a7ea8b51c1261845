package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.syntax.ParsedBody;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A file's {@code locals}. Each is evaluated once, when first needed, so order does not matter. */
final class Locals implements NamedValues {
  private final ExpressionEvaluator evaluator;
  private final EvaluationContext session;
  private final ExpressionScope scope;
  private final Map<String, Expr> expressions = new LinkedHashMap<>();
  private final Map<String, Optional<Value>> values = new HashMap<>();
  private final Set<String> inProgress = new HashSet<>();

  /** Adds {@code local} to a scope that has the variables. */
  Locals(ExpressionEvaluator evaluator, ExpressionScope outer) {
    this.evaluator = evaluator;
    this.session = evaluator.session();
    Map<String, NamedValues> namespaces = new HashMap<>(outer.namespaces());
    namespaces.put("local", this);
    this.scope = new ExpressionScope(namespaces, outer.functions(), outer.defersUnknown(), null);
  }

  /** Evaluates them all, used or not, and returns the scope in which they can be seen. */
  ExpressionScope define(List<ParsedBody.Nested> blocks) {
    for (ParsedBody.Nested block : blocks) {
      session.refuseLabels(block);
      session.refuseOtherBlocks(block.body(), List.of());
      // As in Nomad, a later block's local replaces an earlier one.
      block.body().arguments().forEach(local -> expressions.put(local.name(), local.expression()));
    }
    expressions.forEach(this::evaluate);
    return scope;
  }

  @Override
  public String noun() {
    return "local";
  }

  @Override
  public Set<String> names() {
    return expressions.keySet();
  }

  @Override
  public Value get(String name, Range reference) {
    if (inProgress.contains(name)) {
      throw session.fail(
          "Cycle in locals", "The local " + Names.quoted(name) + " depends on itself.", reference);
    }
    evaluate(name, expressions.getOrDefault(name, new Expr.Invalid(reference)));
    return values.getOrDefault(name, Optional.empty()).orElseThrow(session::inheritFailure);
  }

  private void evaluate(String name, Expr expression) {
    if (!values.containsKey(name)) {
      inProgress.add(name);
      values.put(name, session.attempt(() -> evaluator.evaluate(expression, scope)));
      inProgress.remove(name);
    }
  }
}
