package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses operators, references, calls and steps. Stops at the first error. */
final class ExpressionParser {
  private static final List<Operator> OPERATORS = List.of(Operator.values());

  private final Cursor in;

  ExpressionParser(Cursor in) {
    this.in = in;
  }

  Expr expression() {
    return in.limits.nested(this::conditional);
  }

  private Expr conditional() {
    int start = in.skipSpace();
    Expr condition = chain(0);
    if (!in.accept("?")) {
      return condition;
    }
    Expr then = expression();
    in.expect(
        ":", "Missing false expression in conditional", "Write condition ? if_true : if_false.");
    return new Expr.Conditional(condition, then, expression(), in.since(start));
  }

  // Each operand takes every tighter operator with it, so what is left applies left to right.
  private Expr chain(int lowest) {
    int start = in.skipSpace();
    Expr first = unary();
    List<Expr.Operation> operations = new ArrayList<>();
    for (Operator next = operator(lowest); next != null; next = operator(lowest)) {
      operations.add(new Expr.Operation(next, chain(next.precedence + 1)));
    }
    return operations.isEmpty() ? first : new Expr.Chain(first, operations, in.since(start));
  }

  private @Nullable Operator operator(int lowest) {
    int before = in.position();
    in.skipSpace();
    for (Operator operator : OPERATORS) {
      if (operator.precedence >= lowest && in.take(operator.symbol)) {
        return operator;
      }
    }
    in.moveTo(before);
    return null;
  }

  private Expr unary() {
    int start = in.skipSpace();
    if (in.take("-")) {
      return new Expr.Negate(in.limits.nested(this::unary), in.since(start));
    }
    if (in.take("!")) {
      return new Expr.Not(in.limits.nested(this::unary), in.since(start));
    }
    Expr term = term();
    List<TraversalStep> steps = steps();
    if (steps.isEmpty()) {
      return term;
    }
    boolean bareName = term instanceof Expr.Reference && in.text.charAt(start) != '(';
    if (bareName && steps.stream().allMatch(ExpressionParser::isConstant)) {
      return reference(((Expr.Reference) term).name(), steps, start);
    }
    return new Expr.Traversal(term, steps, in.since(start));
  }

  private static boolean isConstant(TraversalStep step) {
    return switch (step) {
      case TraversalStep.Member _ -> true;
      case TraversalStep.Index index ->
          index.key() instanceof Expr.Literal || index.key() instanceof Expr.Numeral;
      case TraversalStep.Splat _ -> false;
    };
  }

  private Expr term() {
    int start = in.position();
    if (in.isDigit(0)) {
      return numeral();
    } else if (in.at("\"")) {
      return new TemplateParser(in).quoted();
    } else if (in.at("<<")) {
      return new TemplateParser(in).heredoc();
    } else if (in.at("[")) {
      return in.inside(false, new CollectionParser(in)::tuple);
    } else if (in.at("{")) {
      return in.inside(true, new CollectionParser(in)::object);
    } else if (in.take("(")) {
      return in.inside(false, () -> enclosed(")"));
    }
    String name = in.identifier();
    if (name.isEmpty()) {
      throw in.error(
          "Invalid expression",
          in.at("${")
              ? "An interpolation belongs inside quotes, as in \"${var.name}\". Outside them, write var.name."
              : "A value was expected here, such as \"text\", 5, true, [\"a\"] or var.name.");
    }
    if (in.accept("(")) {
      return in.inside(false, () -> call(name, start));
    }
    return switch (name) {
      case "null" -> new Expr.Literal(Value.nothing(), in.since(start));
      case "true", "false" -> new Expr.Literal(Value.of(name.equals("true")), in.since(start));
      default -> reference(name, List.of(), start);
    };
  }

  private Expr enclosed(String closer) {
    Expr inner = expression();
    in.expect(closer, "Missing closing bracket", "Expected " + closer + " here.");
    return inner;
  }

  // Nomad keeps the spaces of "${ attr.x }", and a job that differs from Nomad's is a change.
  private Expr reference(String name, List<TraversalStep> steps, int start) {
    String text = in.text;
    int from = start;
    int to = in.position();
    while (from > 0 && text.charAt(from - 1) == ' ') {
      from--;
    }
    while (to < text.length() && text.charAt(to) == ' ') {
      to++;
    }
    boolean alone = text.startsWith("${", from - 2) && text.startsWith("}", to);
    String written = alone ? text.substring(from, to) : text.substring(start, in.position());
    return new Expr.Reference(name, steps, "${" + written + "}", in.since(start));
  }

  private Expr numeral() {
    int start = in.position();
    skipDigits();
    if (in.at(".") && in.isDigit(1)) {
      in.advance(1);
      skipDigits();
    }
    int sign = in.peek(1) == '+' || in.peek(1) == '-' ? 1 : 0;
    if ((in.at("e") || in.at("E")) && in.isDigit(1 + sign)) {
      in.advance(1 + sign);
      skipDigits();
    }
    boolean runsOn = Identifiers.end(in.text, in.position()) > in.position();
    if (runsOn || (in.at(".") && in.isDigit(1))) {
      throw new DiagnosticsException(
          "Invalid number",
          "Numbers are decimal and have no unit. Put a duration, an address or a version in quotes, as in \"30s\".",
          in.range(start, in.here().end()));
    }
    return new Expr.Numeral(in.text.substring(start, in.position()), in.since(start));
  }

  private void skipDigits() {
    while (in.isDigit(0)) {
      in.advance(1);
    }
  }

  private Expr call(String name, int start) {
    List<Expr> arguments = new ArrayList<>();
    while (!in.accept(")")) {
      arguments.add(expression());
      if (in.accept("...")) {
        in.expect(
            ")",
            "Missing closing parenthesis",
            "Only the last argument can be expanded with \"...\".");
        return new Expr.Call(name, arguments, true, in.since(start));
      }
      if (!in.accept(",")) {
        in.expect(")", "Missing argument separator", "Expected a comma, or ) to end the call.");
        break;
      }
    }
    return new Expr.Call(name, arguments, false, in.since(start));
  }

  private List<TraversalStep> steps() {
    List<TraversalStep> steps = new ArrayList<>();
    while (true) {
      if (acceptDot()) {
        int start = in.position() - 1;
        steps.add(
            in.accept("*") ? new TraversalStep.Splat(dottedSteps(), in.since(start)) : afterDot());
      } else if (in.accept("[")) {
        steps.add(afterBracket());
      } else {
        return steps;
      }
    }
  }

  /** The steps of a {@code .*} splat, which, unlike {@code [*]}, ends at the first bracket. */
  private List<TraversalStep> dottedSteps() {
    List<TraversalStep> steps = new ArrayList<>();
    while (acceptDot()) {
      steps.add(afterDot());
    }
    return steps;
  }

  private boolean acceptDot() {
    int before = in.position();
    if (in.accept(".") && !in.at("..")) {
      return true;
    }
    in.moveTo(before);
    return false;
  }

  private TraversalStep afterDot() {
    int start = in.skipSpace();
    if (in.isDigit(0)) {
      skipDigits();
      if (Identifiers.end(in.text, in.position()) == in.position()) {
        var index = new Expr.Numeral(in.text.substring(start, in.position()), in.since(start));
        return new TraversalStep.Index(index, index.range());
      }
      in.moveTo(start);
    }
    String name = in.identifier();
    if (name.isEmpty()) {
      throw in.error(
          "Invalid attribute name",
          "A name that starts with a letter must follow the dot. Put any other in brackets, as in meta[\"3d\"], or write $${...} to leave the whole reference to the node.");
    }
    return new TraversalStep.Member(name, in.since(start));
  }

  private TraversalStep afterBracket() {
    int start = in.position() - 1;
    if (in.accept("*")) {
      in.expect("]", "Missing closing bracket", "A splat is written [*].");
      return new TraversalStep.Splat(in.limits.nested(this::steps), in.since(start));
    }
    return new TraversalStep.Index(in.inside(false, () -> enclosed("]")), in.since(start));
  }
}
