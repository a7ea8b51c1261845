package dev.steppe.core.hcl.eval;

import dev.steppe.core.hcl.function.FileAccess;
import dev.steppe.core.hcl.function.Functions;
import dev.steppe.core.hcl.source.LimitExceededException;
import dev.steppe.core.hcl.source.Report;
import dev.steppe.core.hcl.source.Source;
import dev.steppe.core.hcl.syntax.ParsedBody;
import dev.steppe.core.hcl.syntax.Parser;
import dev.steppe.core.hcl.tree.BlockSchema;
import dev.steppe.core.hcl.tree.Body;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Takes one source from text to an evaluated body. Every error goes to the report. */
public final class Evaluation {
  private static final Set<String> DEFINITIONS = Set.of("variable", "variables", "locals");

  private final Source source;
  private final BlockSchema schema;
  private final Parser parser;
  private final Session session;
  private final Evaluator evaluator;
  private Map<String, String> variableFlags = Map.of();

  /** The values given for a job's variables, from the weakest to the strongest. */
  public record Given(
      Map<String, String> environment, List<Source> files, List<String> flags, boolean strict) {}

  public Evaluation(Source source, BlockSchema schema, Report report) {
    this.source = source;
    this.schema = schema;
    this.parser = new Parser(report);
    this.session = new Session(report, source.start());
    this.evaluator = new Evaluator(session);
  }

  public Body plain() {
    return withinLimits(() ->
        new Bodies(evaluator).evaluate(parser.plainFile(source, schema), Scope.CONSTANT, false));
  }

  public Body job(Given given, @Nullable FileAccess files, RandomGenerator random) {
    return withinLimits(() -> {
      ParsedBody file = parser.jobFile(source, schema);
      Variables variables = variables(file, given);
      var outer =
          new Scope(
              Map.of("var", variables), new Functions(session.budget, files, random), true, null);
      variables.check(outer);
      Scope scope = new Locals(evaluator, outer).define(file.blocks("locals"));
      var rest =
          file.blocks().stream().filter(block -> !DEFINITIONS.contains(block.type())).toList();
      return new Bodies(evaluator)
          .evaluate(new ParsedBody(file.arguments(), rest, file.range()), scope, true);
    });
  }

  /** After {@link #job}, the flags and environment variables that decided a variable's value. */
  public Map<String, String> variableFlags() {
    return variableFlags;
  }

  private Variables variables(ParsedBody file, Given given) {
    var variables = new Variables(evaluator, parser, given.strict());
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
