package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticCollector;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.LimitExceededException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.hcl.tree.BlockSchema;
import java.util.List;

/** Parses one document and the variables given with it, which share one set of limits. */
public final class HclParser {
  public static final int MAX_SOURCE_CHARS = 4 * 1024 * 1024;

  private final SyntaxLimits limits = new SyntaxLimits();
  private final DiagnosticCollector report;

  public HclParser(DiagnosticCollector report) {
    this.report = report;
  }

  /** Parses a job file in either syntax. Errors go to the report, and what is sound is returned. */
  public ParsedBody jobFile(Source source, BlockSchema schema) {
    return file(source, new JsonBodies(schema, true, limits, report));
  }

  /** Parses any other file, in whose JSON form a string is only text. */
  public ParsedBody plainFile(Source source, BlockSchema schema) {
    return file(source, new JsonBodies(schema, false, limits, report));
  }

  /**
   * Parses a text that is one expression.
   *
   * @throws DiagnosticsException if it is not
   */
  public Expr expression(Source source) {
    return wholeExpression(new Cursor(source, limits));
  }

  static Expr wholeExpression(Cursor in) {
    checkSize(in);
    Expr expression = in.inside(false, new ExpressionParser(in)::expression);
    if (in.skipSpaceAndNewlines() < in.text.length()) {
      throw in.error("Extra characters after expression", "Expected one value and nothing more.");
    }
    return expression;
  }

  private ParsedBody file(Source source, JsonBodies json) {
    var in = new Cursor(source, limits);
    try {
      checkSize(in);
      if (!in.text.stripLeading().startsWith("{")) {
        return new BodyParser(in, report).file();
      }
      return json.body(JsonReader.read(in).objects().getFirst(), List.of());
    } catch (DiagnosticsException e) {
      e.diagnostics().forEach(report::stop);
    } catch (LimitExceededException e) {
      report.stop(e.at(in.here()));
    }
    return ParsedBody.empty(source.start());
  }

  private static void checkSize(Cursor in) {
    if (in.text.length() > MAX_SOURCE_CHARS) {
      throw new LimitExceededException(
          "File too large", "A file may hold at most 4 MiB (4,194,304 characters).");
    }
  }
}
