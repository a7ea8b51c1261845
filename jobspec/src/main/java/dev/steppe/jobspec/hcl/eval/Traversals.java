package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.syntax.TraversalStep;
import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Resolves names, and takes steps into values. */
final class Traversals {
  private final ExpressionEvaluator evaluator;
  private final EvaluationContext session;
  private final ExpressionScope scope;

  Traversals(ExpressionEvaluator evaluator, ExpressionScope scope) {
    this.evaluator = evaluator;
    this.session = evaluator.session();
    this.scope = scope;
  }

  Value resolve(Expr.Reference reference) {
    session.budget.spendText(reference.name().length());
    Value bound = scope.bound(reference.name());
    if (bound != null) {
      return follow(bound, reference.steps());
    }
    NamedValues namespace = scope.namespaces().get(reference.name());
    if (namespace != null) {
      return follow(namespace, reference.steps(), reference.range());
    }
    if (scope.defersUnknown()) {
      return Value.of(reference.asWritten());
    }
    throw session.fail(
        "Variables not allowed",
        Names.quoted(reference.name())
            + " cannot be used here. If it is text, put it in quotes, and write $${ for ${.",
        reference.range());
  }

  Value follow(Expr.Traversal traversal) {
    if (traversal.target() instanceof Expr.Reference root
        && root.steps().isEmpty()
        && scope.bound(root.name()) == null) {
      NamedValues namespace = scope.namespaces().get(root.name());
      if (namespace != null) {
        return follow(namespace, traversal.steps(), traversal.range());
      }
      if (scope.defersUnknown()) {
        throw session.fail(
            "Invalid reference",
            Names.quoted(root.name())
                + " is not known until the task runs, so it cannot take a computed index or a splat.",
            traversal.range());
      }
    }
    return follow(evaluator.evaluate(traversal.target(), scope), traversal.steps());
  }

  // Only the name asked for is evaluated, so that one local can use another.
  private Value follow(NamedValues namespace, List<TraversalStep> steps, Range range) {
    if (steps.isEmpty() || steps.getFirst() instanceof TraversalStep.Splat) {
      Map<String, Value> all = new TreeMap<>();
      session.budget.spend(namespace.names().size());
      namespace.names().forEach(name -> all.put(name, namespace.get(name, range)));
      return follow(session.budget.spendOn(Value.object(all)), steps);
    }
    String name =
        steps.getFirst() instanceof TraversalStep.Index index
            ? evaluator.key(index.key(), scope)
            : ((TraversalStep.Member) steps.getFirst()).name();
    session.budget.spendText(name.length());
    if (!namespace.names().contains(name)) {
      throw session.fail(
          "Reference to an undeclared name",
          "There is no "
              + namespace.noun()
              + " named "
              + Names.quoted(name)
              + "."
              + session.didYouMean(name, namespace.names()),
          range);
    }
    return follow(namespace.get(name, range), steps.subList(1, steps.size()));
  }

  private Value follow(Value start, List<TraversalStep> steps) {
    Value value = start;
    for (TraversalStep step : steps) {
      session.budget.spend(1);
      value =
          switch (step) {
            case TraversalStep.Member member -> member(value, member.name(), member.range());
            case TraversalStep.Index index -> index(value, index);
            case TraversalStep.Splat splat -> splat(value, splat);
          };
    }
    return value;
  }

  private Value member(Value value, String name, Range range) {
    session.budget.spendText(name.length());
    Value.Obj obj = session.checked("Unsupported attribute", range, () -> Converter.mapping(value));
    Value field = obj.fields().get(name);
    if (field == null) {
      throw session.fail(
          "Unsupported attribute",
          "This "
              + obj.typeName()
              + " has nothing named "
              + Names.quoted(name)
              + "."
              + session.didYouMean(name, obj.fields().keySet()),
          range);
    }
    return field;
  }

  private Value index(Value value, TraversalStep.Index index) {
    if (value instanceof Value.Obj) {
      return member(value, evaluator.key(index.key(), scope), index.range());
    }
    Value key = evaluator.evaluate(index.key(), scope);
    return session.checked(
        "Invalid index",
        index.range(),
        () -> Converter.sequence(value).item(session.converter.number(key)));
  }

  private Value splat(Value value, TraversalStep.Splat splat) {
    List<Value> items =
        switch (value) {
          case Value.Null _ -> List.of();
          case Value.Seq seq -> seq.items();
          default -> List.of(value);
        };
    session.enter(splat.range());
    List<Value> results = new ArrayList<>();
    for (Value item : items) {
      results.add(follow(item, splat.each()));
    }
    session.leave();
    boolean list = value instanceof Value.Seq seq && seq.kind() != Value.Seq.Kind.TUPLE;
    return session.budget.spendOn(
        new Value.Seq(list ? Value.Seq.Kind.LIST : Value.Seq.Kind.TUPLE, results));
  }
}
