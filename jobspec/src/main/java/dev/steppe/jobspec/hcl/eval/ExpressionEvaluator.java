package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.syntax.Operator;
import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Type;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Evaluates expressions. An error is reported to the session, and a FailedException thrown. */
final class ExpressionEvaluator {
  private static final String INVALID_OPERAND = "Invalid operand";

  private final EvaluationContext session;

  ExpressionEvaluator(EvaluationContext session) {
    this.session = session;
  }

  EvaluationContext session() {
    return session;
  }

  Value evaluate(Expr expression, ExpressionScope scope) {
    session.enter(expression.range());
    Value value =
        switch (expression) {
          case Expr.Invalid _ -> throw session.inheritFailure();
          case Expr.Literal literal -> literal.value();
          case Expr.Numeral numeral ->
              session.checked(
                  "Invalid number", numeral.range(), () -> session.numbers.parse(numeral.text()));
          case Expr.Reference reference -> new Traversals(this, scope).resolve(reference);
          case Expr.Traversal traversal -> new Traversals(this, scope).follow(traversal);
          case Expr.Call call -> new Calls(this, scope).call(call);
          case Expr.Tuple tuple ->
              session.budget.spendOn(Value.tuple(evaluateAll(tuple.items(), scope)));
          case Expr.Fields fields -> session.budget.spendOn(object(fields, scope));
          case Expr.For loop -> session.budget.spendOn(new Loops(this).collect(loop, scope));
          case Expr.Negate negate ->
              Value.of(
                  number(evaluate(negate.operand(), scope), negate.operand()).value().negate());
          case Expr.Not not -> Value.of(!bool(evaluate(not.operand(), scope), not.operand()));
          case Expr.Chain chain -> chain(chain, scope);
          case Expr.Conditional conditional -> conditional(conditional, scope);
          case Expr.Template template -> template(template, scope);
          case Expr.Repeat repeat -> session.budget.spendOn(new Loops(this).repeat(repeat, scope));
        };
    // After a failure the session restores the depth itself, and so learns how far it unwound.
    session.leave();
    return value;
  }

  /** Evaluates every expression before failing, so that all their errors are reported. */
  List<Value> evaluateAll(List<Expr> expressions, ExpressionScope scope) {
    List<Value> values = new ArrayList<>(expressions.size());
    for (Expr expression : expressions) {
      session.attemptPart(() -> evaluate(expression, scope)).ifPresent(values::add);
    }
    if (values.size() < expressions.size()) {
      throw new FailedException();
    }
    return values;
  }

  boolean condition(Expr expression, ExpressionScope scope) {
    Value value = evaluate(expression, scope);
    return session.checked("Invalid condition", expression.range(), () -> Converter.bool(value));
  }

  String key(Expr expression, ExpressionScope scope) {
    return text(expression, scope, "Invalid object key");
  }

  String text(Expr expression, ExpressionScope scope, String errorSummary) {
    Value value = session.budget.spendOn(evaluate(expression, scope));
    return session.checked(errorSummary, expression.range(), () -> Converter.string(value));
  }

  private Value object(Expr.Fields object, ExpressionScope scope) {
    List<Value> values =
        evaluateAll(object.fields().stream().map(Expr.Field::value).toList(), scope);
    SortedMap<String, Value> fields = new TreeMap<>();
    for (int i = 0; i < values.size(); i++) {
      fields.put(key(object.fields().get(i).key(), scope), values.get(i));
    }
    return new Value.Obj(Value.Obj.Kind.OBJECT, fields);
  }

  private Value template(Expr.Template template, ExpressionScope scope) {
    List<Value> values = evaluateAll(template.parts(), scope);
    var text = new TextBuilder();
    for (int i = 0; i < values.size(); i++) {
      Value value = values.get(i);
      String part =
          session.checked(
              "Invalid template interpolation value",
              template.parts().get(i).range(),
              () -> Converter.string(value));
      session.budget.spendText(part.length());
      text.add(part);
    }
    return text.toValue();
  }

  // The branch not taken still shapes the result: true ? 1 : "a" is the string "1".
  private Value conditional(Expr.Conditional conditional, ExpressionScope scope) {
    boolean holds = condition(conditional.condition(), scope);
    Value result = evaluate(holds ? conditional.then() : conditional.otherwise(), scope);
    Optional<Value> other =
        session.attemptQuietly(
            () -> evaluate(holds ? conditional.otherwise() : conditional.then(), scope));
    if (other.isEmpty() || (result instanceof Value.Str && other.get() instanceof Value.Str)) {
      return result;
    }
    List<Value> both = List.of(result, other.get());
    both.forEach(session.budget::spendOn);
    Type type =
        Type.common(both)
            .orElseThrow(() ->
                session.fail(
                    "Inconsistent conditional result types",
                    "Both results must have the same type, but they are %s and %s."
                        .formatted(result.typeName(), other.get().typeName()),
                    conditional.range()));
    return session.checked(
        "Inconsistent conditional result types",
        conditional.range(),
        () -> session.converter.convert(result, type));
  }

  private Value chain(Expr.Chain chain, ExpressionScope scope) {
    Value result = evaluate(chain.first(), scope);
    for (Expr.Operation operation : chain.operations()) {
      Value right = evaluate(operation.operand(), scope);
      result = apply(result, chain.first(), operation, right);
    }
    return result;
  }

  private Value apply(Value left, Expr leftSide, Expr.Operation operation, Value right) {
    Expr rightSide = operation.operand();
    Operator operator = operation.operator();
    if (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL) {
      boolean comparable = left.getClass() == right.getClass();
      return Value.of(
          (comparable && session.budget.spendOn(left).equals(right))
              == (operator == Operator.EQUAL));
    }
    if (operator == Operator.AND || operator == Operator.OR) {
      boolean a = bool(left, leftSide);
      boolean b = bool(right, rightSide);
      return Value.of(operator == Operator.AND ? a && b : a || b);
    }
    Value.Num a = number(left, leftSide);
    Value.Num b = number(right, rightSide);
    return session.checked("Operation failed", rightSide.range(), () -> arithmetic(a, operator, b));
  }

  private Value arithmetic(Value.Num a, Operator operator, Value.Num b) {
    return switch (operator) {
      case ADD -> session.numbers.add(a, b);
      case SUBTRACT -> session.numbers.subtract(a, b);
      case MULTIPLY -> session.numbers.multiply(a, b);
      case DIVIDE -> session.numbers.divide(a, b);
      case REMAINDER -> session.numbers.remainder(a, b);
      case LESS -> Value.of(a.value().compareTo(b.value()) < 0);
      case AT_MOST -> Value.of(a.value().compareTo(b.value()) <= 0);
      case GREATER -> Value.of(a.value().compareTo(b.value()) > 0);
      case AT_LEAST -> Value.of(a.value().compareTo(b.value()) >= 0);
      case OR, AND, EQUAL, NOT_EQUAL ->
          throw new IllegalArgumentException(operator + " takes no numbers");
    };
  }

  private Value.Num number(Value value, Expr operand) {
    return session.budget.spendOn(
        session.checked(INVALID_OPERAND, operand.range(), () -> session.converter.number(value)));
  }

  private boolean bool(Value value, Expr operand) {
    return session.checked(INVALID_OPERAND, operand.range(), () -> Converter.bool(value));
  }
}
