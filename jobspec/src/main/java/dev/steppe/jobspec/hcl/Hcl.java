package dev.steppe.jobspec.hcl;

import static java.util.stream.Collectors.joining;

import dev.steppe.jobspec.hcl.eval.DocumentEvaluation;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticCollector;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.hcl.syntax.HclParser;
import dev.steppe.jobspec.hcl.tree.BlockSchema;
import dev.steppe.jobspec.hcl.tree.Body;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Reads HCL, in its native syntax or written as JSON. Whatever is wrong with the text comes back in
 * the document's diagnostics, and is never thrown.
 */
public final class Hcl {
  public static final int MAX_SOURCE_CHARS = HclParser.MAX_SOURCE_CHARS;

  private Hcl() {}

  /**
   * Evaluates a job file. Its {@code variable}, {@code variables} and {@code locals} blocks are
   * consumed, {@code dynamic} blocks are expanded, and a reference to anything else stays as text.
   */
  public static Document evaluateJob(Source source, Inputs inputs, BlockSchema schema) {
    var report = new DiagnosticCollector();
    var evaluation = new DocumentEvaluation(source, schema, report);
    var given =
        new DocumentEvaluation.Given(
            inputs.environment(), inputs.variableFiles(), inputs.flags(), inputs.strict());
    Body body = evaluation.job(given, inputs.files(), inputs.random());
    String variables =
        inputs.variableFiles().stream().map(file -> file.text() + "\n").collect(joining());
    return new Document(
        body, inReadingOrder(report), report.isComplete(), evaluation.variableFlags(), variables);
  }

  /** Evaluates a document that has no variables, functions or dynamic blocks, such as a policy. */
  public static Document evaluate(Source source, BlockSchema schema) {
    var report = new DiagnosticCollector();
    Body body = new DocumentEvaluation(source, schema, report).plain();
    return new Document(body, inReadingOrder(report), report.isComplete(), Map.of(), "");
  }

  /**
   * As {@link #evaluate}, for a file that Nomad reads as HCL1: its looser layout is allowed, and a
   * reference stays as text.
   */
  public static Document evaluateHcl1(Source source, BlockSchema schema) {
    var report = new DiagnosticCollector(true);
    Body body = new DocumentEvaluation(source, schema, report).plainWithReferences();
    return new Document(body, inReadingOrder(report), report.isComplete(), Map.of(), "");
  }

  private static List<Diagnostic> inReadingOrder(DiagnosticCollector report) {
    return report.diagnostics().stream()
        .sorted(
            Comparator.comparing(
                    (Diagnostic d) -> d.range() == null ? "" : d.range().source().name())
                .thenComparingInt(d -> d.range() == null ? 0 : d.range().start()))
        .toList();
  }
}
