package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.hcl.syntax.Expr;
import dev.steppe.jobspec.hcl.syntax.HclParser;
import dev.steppe.jobspec.hcl.syntax.Identifiers;
import dev.steppe.jobspec.hcl.syntax.ParsedBody;
import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import dev.steppe.jobspec.text.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A file's input variables. Of two values for one variable, the one given later wins. */
final class InputVariables implements NamedValues {
  static final String ENVIRONMENT_PREFIX = "NOMAD_VAR_";

  private final ExpressionEvaluator evaluator;
  private final EvaluationContext session;
  private final HclParser parser;
  private final boolean strict;
  private final Map<String, InputVariable> declared = new LinkedHashMap<>();
  private final Map<String, String> flags = new TreeMap<>();

  InputVariables(ExpressionEvaluator evaluator, HclParser parser, boolean strict) {
    this.evaluator = evaluator;
    this.session = evaluator.session();
    this.parser = parser;
    this.strict = strict;
  }

  void declare(ParsedBody file) {
    for (ParsedBody.Nested block : file.blocks()) {
      if (block.type().equals("variables")) {
        session.refuseLabels(block);
        session.refuseOtherBlocks(block.body(), List.of());
        block
            .body()
            .arguments()
            .forEach(entry -> add(entry.name(), entry.nameRange()).setDefault(entry.expression()));
      } else if (block.type().equals("variable")) {
        if (block.labels().size() == 1 && Identifiers.isValid(block.labels().getFirst())) {
          add(block.labels().getFirst(), block.range()).declare(block.body());
        } else {
          session.report.add(
              "Invalid variable name",
              "A variable block takes one label, made of letters, digits, _ and -, as in variable \"image\" { ... }.",
              block.range());
        }
      }
    }
  }

  private InputVariable add(String name, Range range) {
    var variable = new InputVariable(evaluator, name, range);
    if (declared.putIfAbsent(name, variable) != null) {
      session.report.add(
          "Duplicate variable",
          "A variable named " + Names.quoted(name) + " is already declared.",
          range);
    }
    return variable;
  }

  void readEnvironment(Map<String, String> environment) {
    declared.forEach((name, variable) -> {
      String text = environment.get(ENVIRONMENT_PREFIX + name);
      if (text != null) {
        assignText(name, variable, text, ENVIRONMENT_PREFIX + name);
      }
    });
  }

  void readFile(Source source) {
    ParsedBody file = parser.plainFile(source, (_, _) -> OptionalInt.empty());
    session.refuseOtherBlocks(file, List.of());
    for (ParsedBody.Argument entry : file.arguments()) {
      find(entry.name(), entry.nameRange())
          .ifPresent(variable -> variable.assign(entry.expression()));
      flags.remove(entry.name());
    }
  }

  void readFlag(String flag) {
    int equals = flag.indexOf('=');
    if (equals < 0) {
      session.report.add("Invalid -var option", "Write it as -var name=value.", null);
      return;
    }
    String name = flag.substring(0, equals);
    find(name, null)
        .ifPresent(
            variable -> assignText(name, variable, flag.substring(equals + 1), "-var " + name));
  }

  private Optional<InputVariable> find(String name, @Nullable Range range) {
    // After a syntax error, the declaration may be in the part that could not be read.
    if (strict && !declared.containsKey(name) && session.report.isComplete()) {
      session.report.add(
          "Undefined variable",
          "A value is given for "
              + Names.quoted(name)
              + ", but the job file declares no such variable."
              + session.didYouMean(name, names()),
          range);
    }
    return Optional.ofNullable(declared.get(name));
  }

  private void assignText(String name, InputVariable variable, String text, String origin) {
    flags.put(name, text);
    variable.assign(
        "The value from " + origin,
        () ->
            variable.takesPlainText()
                ? Value.of(Strings.normalize(text))
                : constant(new Source(origin, text)));
  }

  // The usual errors would show the text, which is not in any file and may be a secret.
  private Value constant(Source text) {
    var invalid =
        new ValueException(
            "it must be written in HCL, with no variables or functions, such as [\"a\", \"b\"] or true");
    try {
      Expr expression = parser.expression(text);
      return session
          .attemptQuietly(() -> evaluator.evaluate(expression, ExpressionScope.CONSTANT))
          .orElseThrow(() -> invalid);
    } catch (DiagnosticsException _) {
      throw invalid;
    }
  }

  void check(ExpressionScope functions) {
    declared.values().forEach(variable -> variable.check(functions));
  }

  /** The flags and environment variables that decided a value. */
  Map<String, String> flags() {
    return flags;
  }

  @Override
  public String noun() {
    return "variable";
  }

  @Override
  public Set<String> names() {
    return declared.keySet();
  }

  @Override
  public Value get(String name, Range reference) {
    return Optional.ofNullable(declared.get(name))
        .flatMap(InputVariable::value)
        .orElseThrow(session::inheritFailure);
  }
}
