package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.function.FileAccess;
import dev.steppe.jobspec.hcl.function.Functions;
import dev.steppe.jobspec.hcl.source.DiagnosticCollector;
import dev.steppe.jobspec.hcl.source.LimitExceededException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.hcl.syntax.HclParser;
import dev.steppe.jobspec.hcl.syntax.ParsedBody;
import dev.steppe.jobspec.hcl.tree.BlockSchema;
import dev.steppe.jobspec.hcl.tree.Body;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Takes one source from text to an evaluated body. Every error goes to the report. */
public final class DocumentEvaluation {
  private static final Set<String> DEFINITIONS = Set.of("variable", "variables", "locals");

  private final Source source;
  private final BlockSchema schema;
  private final HclParser parser;
  private final EvaluationContext session;
  private final ExpressionEvaluator evaluator;
  private Map<String, String> variableFlags = Map.of();

  /** The values given for a job's variables, from the weakest to the strongest. */
  public record Given(
      Map<String, String> environment, List<Source> files, List<String> flags, boolean strict) {}

  public DocumentEvaluation(Source source, BlockSchema schema, DiagnosticCollector report) {
    this.source = source;
    this.schema = schema;
    this.parser = new HclParser(report);
    this.session = new EvaluationContext(report, source.start());
    this.evaluator = new ExpressionEvaluator(session);
  }

  public Body plain() {
    return plain(ExpressionScope.CONSTANT);
  }

  public Body plainWithReferences() {
    return plain(new ExpressionScope(Map.of(), null, true, null));
  }

  private Body plain(ExpressionScope scope) {
    return withinLimits(() ->
        new BodyEvaluator(evaluator).evaluate(parser.plainFile(source, schema), scope, false));
  }

  public Body job(Given given, @Nullable FileAccess files, RandomGenerator random) {
    return withinLimits(() -> {
      ParsedBody file = parser.jobFile(source, schema);
      InputVariables variables = variables(file, given);
      var outer =
          new ExpressionScope(
              Map.of("var", variables), new Functions(session.budget, files, random), true, null);
      variables.check(outer);
      ExpressionScope scope = new Locals(evaluator, outer).define(file.blocks("locals"));
      var rest =
          file.blocks().stream().filter(block -> !DEFINITIONS.contains(block.type())).toList();
      return new BodyEvaluator(evaluator)
          .evaluate(new ParsedBody(file.arguments(), rest, file.range()), scope, true);
    });
  }

  /** After {@link #job}, the flags and environment variables that decided a variable's value. */
  public Map<String, String> variableFlags() {
    return variableFlags;
  }

  private InputVariables variables(ParsedBody file, Given given) {
    var variables = new InputVariables(evaluator, parser, given.strict());
    variables.declare(file);
    variables.readEnvironment(given.environment());
    given.files().forEach(variables::readFile);
    given.flags().forEach(variables::readFlag);
    variableFlags = variables.flags();
    return variables;
  }

  private Body withinLimits(Supplier<Body> work) {
    try {
      return work.get();
    } catch (LimitExceededException e) {
      session.report.stop(e.at(session.place()));
      return new Body(List.of(), List.of(), source.start());
    }
  }
}
