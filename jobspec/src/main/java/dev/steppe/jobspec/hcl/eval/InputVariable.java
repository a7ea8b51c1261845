package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.syntax.ParsedBody;
import dev.steppe.jobspec.hcl.value.Type;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import dev.steppe.jobspec.text.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One input variable: its declaration, and the last value it was given. */
final class InputVariable {
  private final ExpressionEvaluator evaluator;
  private final EvaluationContext session;
  private final String name;
  private final Range declaration;

  /** Absent with neither a type nor a default, when any value will do. */
  private @Nullable Type type;

  private List<ParsedBody.Nested> validations = List.of();
  private boolean assigned;
  private @Nullable Value value;

  /** Where the value was written, or the declaration if that was not in a file. */
  private Range origin;

  InputVariable(ExpressionEvaluator evaluator, String name, Range declaration) {
    this.evaluator = evaluator;
    this.session = evaluator.session();
    this.name = name;
    this.declaration = declaration;
    this.origin = declaration;
  }

  /** Takes the contents of a {@code variable} block. */
  void declare(ParsedBody body) {
    session.allowOnly(body, List.of("type", "default", "description"), List.of("validation"));
    validations = body.blocks("validation");
    body.expression("description")
        .ifPresent(text ->
            session.attempt(
                () -> evaluator.text(text, ExpressionScope.CONSTANT, "Invalid description")));
    type =
        body.expression("type")
            .flatMap(written -> session.attempt(() -> new TypeExpressions(session).read(written)))
            .orElse(null);
    body.expression("default").ifPresent(this::setDefault);
  }

  /** As in Nomad, a variable with no type takes the type of its default. */
  void setDefault(Expr expression) {
    assign(expression);
    if (type == null && value != null) {
      type = Type.of(value);
    }
  }

  /** Whether the text of a flag or an environment variable is the value itself, and not HCL. */
  boolean takesPlainText() {
    return type == null || type == Type.Simple.STRING || type == Type.Simple.NUMBER;
  }

  void assign(Expr expression) {
    assign(
        "The value",
        expression.range(),
        () -> evaluator.evaluate(expression, ExpressionScope.CONSTANT));
  }

  void assign(String what, Supplier<Value> given) {
    assign(what, declaration, given);
  }

  private void assign(String what, Range where, Supplier<Value> given) {
    assigned = true;
    origin = where;
    value =
        session
            .attempt(() -> {
              try {
                return session.converter.convert(
                    session.budget.spendOn(given.get()), type == null ? Type.Simple.ANY : type);
              } catch (ValueException e) {
                throw session.fail(
                    "Invalid value for variable",
                    "%s does not suit variable %s: %s."
                        .formatted(what, Names.quoted(name), e.getMessage()),
                    where);
              }
            })
            .orElse(null);
  }

  Optional<Value> value() {
    return Optional.ofNullable(value);
  }

  /** Reports a missing value, or one that breaks the variable's own rules. */
  void check(ExpressionScope functions) {
    if (!assigned) {
      session.report.add(
          "Unset variable " + Names.quoted(name),
          "Give it a default, or set it with -var, -var-file or the environment variable "
              + Names.quoted(InputVariables.ENVIRONMENT_PREFIX + name)
              + ".",
          declaration);
    }
    var scope =
        new ExpressionScope(Map.of("var", new Itself()), functions.functions(), false, null);
    for (ParsedBody.Nested rule : validations) {
      session.allowOnly(rule.body(), List.of("condition", "error_message"), List.of());
      session.attempt(() -> validate(rule, scope));
    }
  }

  private boolean validate(ParsedBody.Nested rule, ExpressionScope scope) {
    Expr condition = session.required(rule, "condition");
    String message =
        evaluator.text(
            session.required(rule, "error_message"),
            ExpressionScope.CONSTANT,
            "Invalid validation error message");
    boolean holds = value == null || evaluator.condition(condition, scope);
    if (!holds) {
      session.report.add(
          "Invalid value for variable " + Names.quoted(name),
          message.strip() + " (The rule is at " + rule.range() + ".)",
          origin);
    }
    return holds;
  }

  /** A validation rule sees no variable but its own. */
  private final class Itself implements NamedValues {
    @Override
    public String noun() {
      return "variable that this rule can use";
    }

    @Override
    public Set<String> names() {
      return Set.of(name);
    }

    @Override
    public Value get(String ownName, Range reference) {
      return value().orElseThrow(session::inheritFailure);
    }
  }
}
