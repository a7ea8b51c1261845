package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.function.ArgumentException;
import dev.steppe.jobspec.hcl.function.Functions;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.Type;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import dev.steppe.jobspec.text.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Calls functions. Three of them take expressions rather than values, and so live here. */
final class Calls {
  private static final List<String> SPECIAL = List.of("can", "convert", "try");

  private final ExpressionEvaluator evaluator;
  private final EvaluationContext session;
  private final ExpressionScope scope;

  Calls(ExpressionEvaluator evaluator, ExpressionScope scope) {
    this.evaluator = evaluator;
    this.session = evaluator.session();
    this.scope = scope;
  }

  Value call(Expr.Call call) {
    Functions functions = scope.functions();
    if (functions == null) {
      throw session.fail(
          "Function calls not allowed",
          "Only a constant can be used here. In a job file, compute values in locals.",
          call.range());
    }
    return switch (call.name()) {
      case "try" -> firstThatWorks(call);
      case "can" -> can(call);
      case "convert" -> convert(call);
      default -> ordinary(call, functions);
    };
  }

  private Value firstThatWorks(Expr.Call call) {
    requireForm(call, !call.arguments().isEmpty(), "try(expression, fallback)");
    for (Expr argument : call.arguments().subList(0, call.arguments().size() - 1)) {
      Optional<Value> value = session.attemptQuietly(() -> evaluator.evaluate(argument, scope));
      if (value.isPresent()) {
        return value.get();
      }
    }
    return evaluator.evaluate(call.arguments().getLast(), scope);
  }

  private Value can(Expr.Call call) {
    requireForm(call, call.arguments().size() == 1, "can(expression)");
    return Value.of(
        session
            .attemptQuietly(() -> evaluator.evaluate(call.arguments().getFirst(), scope))
            .isPresent());
  }

  private Value convert(Expr.Call call) {
    requireForm(call, call.arguments().size() == 2, "convert(value, type)");
    Value value = session.budget.spendOn(evaluator.evaluate(call.arguments().getFirst(), scope));
    Type type = new TypeExpressions(session).read(call.arguments().getLast());
    return session.checked(
        "Invalid function argument",
        call.arguments().getFirst().range(),
        () -> session.converter.convert(value, type));
  }

  private void requireForm(Expr.Call call, boolean fits, String form) {
    if (!fits || call.expands()) {
      throw session.fail("Wrong number of arguments", "Write " + form + ".", call.range());
    }
  }

  private Value ordinary(Expr.Call call, Functions functions) {
    String name = call.name();
    if (!Functions.names().contains(name)) {
      List<String> known = Stream.concat(SPECIAL.stream(), Functions.names().stream()).toList();
      throw session.fail(
          "Call to unknown function",
          "There is no function named "
              + Names.quoted(name)
              + "."
              + session.didYouMean(name, known),
          call.range());
    }
    List<Value> arguments = arguments(call);
    try {
      return functions.call(name, arguments);
    } catch (ArgumentException e) {
      Range range = call.arguments().get(Math.min(e.index(), call.arguments().size() - 1)).range();
      throw session.fail(
          "Invalid function argument",
          "Argument %d of %s: %s.".formatted(e.index() + 1, name, e.getMessage()),
          range);
    } catch (ValueException e) {
      throw session.fail(
          "Error in function call",
          "Call to %s failed: %s.".formatted(name, e.getMessage()),
          call.range());
    }
  }

  private List<Value> arguments(Expr.Call call) {
    List<Value> arguments = evaluator.evaluateAll(call.arguments(), scope);
    if (call.expands()) {
      Value last = arguments.removeLast();
      List<Value> rest =
          session.checked(
              "Invalid expanding argument",
              call.arguments().getLast().range(),
              () -> Converter.sequence(last).items());
      session.budget.spend(rest.size());
      arguments.addAll(rest);
    }
    return arguments;
  }
}
