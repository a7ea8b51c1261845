package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Everything that repeats: {@code for} in expressions and templates, and {@code for_each}. */
final class Loops {
  private final ExpressionEvaluator evaluator;
  private final EvaluationContext session;

  Loops(ExpressionEvaluator evaluator) {
    this.evaluator = evaluator;
    this.session = evaluator.session();
  }

  /** Visits each key and value. A list's keys are its positions, and a set's are its values. */
  void forEach(Expr collection, ExpressionScope scope, BiConsumer<Value, Value> visitor) {
    Value value = evaluator.evaluate(collection, scope);
    if (value instanceof Value.Seq seq) {
      for (int i = 0; i < seq.items().size(); i++) {
        Value item = seq.items().get(i);
        visitor.accept(seq.kind() == Value.Seq.Kind.SET ? item : Value.of(i), item);
      }
    } else if (value instanceof Value.Obj obj) {
      obj.fields().forEach((key, field) -> visitor.accept(Value.of(key), field));
    } else {
      throw session.fail(
          "Invalid collection",
          "Only a list, a set, a map or an object can be iterated over, but this value's type is "
              + value.typeName()
              + ".",
          collection.range());
    }
  }

  Value collect(Expr.For loop, ExpressionScope scope) {
    Expr key = loop.key();
    if (key == null) {
      List<Value> items = new ArrayList<>();
      eachKept(loop, scope, inner -> items.add(evaluator.evaluate(loop.value(), inner)));
      return Value.tuple(items);
    }
    Map<String, List<Value>> groups = new TreeMap<>();
    eachKept(
        loop,
        scope,
        inner -> {
          String name = evaluator.key(key, inner);
          List<Value> group = groups.computeIfAbsent(name, _ -> new ArrayList<>(1));
          if (!loop.groups() && !group.isEmpty()) {
            throw session.fail(
                "Duplicate object key",
                "Two items have the key "
                    + Names.quoted(name)
                    + ". To collect them in a list, put ... after the value.",
                key.range());
          }
          group.add(evaluator.evaluate(loop.value(), inner));
        });
    Map<String, Value> fields = new TreeMap<>();
    groups.forEach(
        (name, group) -> fields.put(name, loop.groups() ? Value.tuple(group) : group.getFirst()));
    return Value.object(fields);
  }

  Value repeat(Expr.Repeat repeat, ExpressionScope scope) {
    var text = new TextBuilder();
    each(
        repeat.loop(),
        scope,
        inner -> text.add(Converter.string(evaluator.evaluate(repeat.body(), inner))));
    return text.toValue();
  }

  private void eachKept(Expr.For loop, ExpressionScope scope, Consumer<ExpressionScope> body) {
    Expr condition = loop.condition();
    each(
        loop.loop(),
        scope,
        inner -> {
          if (condition == null || evaluator.condition(condition, inner)) {
            body.accept(inner);
          }
        });
  }

  private void each(Expr.Loop loop, ExpressionScope scope, Consumer<ExpressionScope> body) {
    String keyName = loop.keyName();
    forEach(
        loop.collection(),
        scope,
        (key, value) ->
            body.accept(
                (keyName == null ? scope : scope.with(keyName, key))
                    .with(loop.valueName(), value)));
  }
}
