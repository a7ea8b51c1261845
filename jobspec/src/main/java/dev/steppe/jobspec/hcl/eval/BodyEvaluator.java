package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.syntax.ParsedBody;
import dev.steppe.jobspec.hcl.tree.Attribute;
import dev.steppe.jobspec.hcl.tree.Block;
import dev.steppe.jobspec.hcl.tree.Body;
import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Evaluates a body's arguments, and replaces each {@code dynamic} block with the blocks it makes.
 */
final class BodyEvaluator {
  /** Whoever reads the body does far more with a block or an attribute than with a value. */
  private static final int STEPS_PER_BLOCK = 20;

  private static final int STEPS_PER_ATTRIBUTE = 3;

  /** Nomad hands these to a driver, a proxy or an autoscaler with no dynamic block expanded. */
  private static final Set<String> FREE_FORM = Set.of("config", "policy");

  private final ExpressionEvaluator evaluator;
  private final EvaluationContext session;

  BodyEvaluator(ExpressionEvaluator evaluator) {
    this.evaluator = evaluator;
    this.session = evaluator.session();
  }

  Body evaluate(ParsedBody body, ExpressionScope scope, boolean expandDynamic) {
    List<Attribute> attributes = new ArrayList<>();
    for (ParsedBody.Argument argument : body.arguments()) {
      attributes.add(attribute(argument, scope));
    }
    List<Block> blocks = new ArrayList<>();
    for (ParsedBody.Nested block : body.blocks()) {
      if (!expandDynamic || !block.type().equals("dynamic")) {
        blocks.add(block(block, scope, expandDynamic));
      } else if (session.attempt(() -> blocks.addAll(expand(block, scope))).isEmpty()) {
        session.report.markIncomplete();
      }
    }
    return new Body(attributes, blocks, body.range());
  }

  private Attribute attribute(ParsedBody.Argument argument, ExpressionScope scope) {
    Expr expression = argument.expression();
    Optional<Value> value =
        session.attempt(() -> session.budget.spendOn(evaluator.evaluate(expression, scope)));
    session.budget.spend(STEPS_PER_ATTRIBUTE);
    session.budget.spendText(argument.name().length());
    return new Attribute(
        argument.name(),
        value.orElse(Value.nothing()),
        argument.nameRange(),
        expression.range(),
        value.isEmpty());
  }

  private Block block(ParsedBody.Nested block, ExpressionScope scope, boolean expandDynamic) {
    session.budget.spend(STEPS_PER_BLOCK + (long) block.labels().size());
    session.budget.spendText(block.type().length());
    block.labels().forEach(label -> session.budget.spendText(label.length()));
    Body body = evaluate(block.body(), scope, expandDynamic && !FREE_FORM.contains(block.type()));
    return new Block(block.type(), block.labels(), body, block.range());
  }

  private List<Block> expand(ParsedBody.Nested dynamic, ExpressionScope scope) {
    session.allowOnly(
        dynamic.body(), List.of("for_each", "iterator", "labels"), List.of("content"));
    List<ParsedBody.Nested> contents = dynamic.body().blocks("content");
    if (dynamic.labels().size() != 1 || contents.size() != 1) {
      throw session.fail(
          "Invalid dynamic block",
          "It takes the type of the blocks to make as its one label, and holds for_each and one content block.",
          dynamic.range());
    }
    String type = dynamic.labels().getFirst();
    String iterator = dynamic.body().expression("iterator").map(this::iteratorName).orElse(type);
    Optional<Expr> labels = dynamic.body().expression("labels");
    List<Block> blocks = new ArrayList<>();
    new Loops(evaluator)
        .forEach(
            session.required(dynamic, "for_each"),
            scope,
            (key, value) -> {
              ExpressionScope inner =
                  scope.with(iterator, Value.object(Map.of("key", key, "value", value)));
              List<String> names =
                  labels.map(expression -> labels(expression, inner)).orElse(List.of());
              blocks.add(
                  block(
                      new ParsedBody.Nested(
                          type, names, contents.getFirst().body(), dynamic.range()),
                      inner,
                      true));
            });
    return blocks;
  }

  private String iteratorName(Expr expression) {
    if (expression instanceof Expr.Reference name && name.steps().isEmpty()) {
      return name.name();
    }
    throw session.fail(
        "Invalid dynamic iterator name",
        "Write a name with no quotes, as in iterator = item.",
        expression.range());
  }

  private List<String> labels(Expr expression, ExpressionScope scope) {
    Value labels = evaluator.evaluate(expression, scope);
    return session.checked(
        "Invalid dynamic block label",
        expression.range(),
        () -> Converter.sequence(labels).items().stream().map(Converter::string).toList());
  }
}
