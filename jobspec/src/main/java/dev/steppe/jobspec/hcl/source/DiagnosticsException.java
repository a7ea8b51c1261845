package dev.steppe.jobspec.hcl.source;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Everything that is wrong with an input. Its message renders each error with its line. */
public final class DiagnosticsException extends RuntimeException {
  private final List<Diagnostic> diagnostics;

  public DiagnosticsException(List<Diagnostic> diagnostics) {
    super(null, null, false, false);
    this.diagnostics = List.copyOf(diagnostics);
  }

  public DiagnosticsException(String summary, String detail, Range range) {
    this(List.of(new Diagnostic(summary, detail, range)));
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  @Override
  public String getMessage() {
    return diagnostics.stream().map(Diagnostic::render).collect(joining("\n\n"));
  }
}
