package dev.steppe.jobspec.hcl.source;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the errors of one document, so that its author sees them all at once. */
public final class DiagnosticCollector {
  private static final int MAX_ERRORS = 100;

  private final Set<Diagnostic> diagnostics = new LinkedHashSet<>();
  private final boolean allowsHcl1;
  private boolean complete = true;

  public DiagnosticCollector() {
    this(false);
  }

  public DiagnosticCollector(boolean allowsHcl1) {
    this.allowsHcl1 = allowsHcl1;
  }

  /** Adds an error, unless it is there already, as it can be when a block is repeated. */
  public void add(Diagnostic diagnostic) {
    if (diagnostics.size() >= MAX_ERRORS) {
      throw new LimitExceededException(
          "Too many errors", "Fix the first " + MAX_ERRORS + " to see the rest.");
    }
    diagnostics.add(diagnostic);
  }

  public void add(String summary, String detail, @Nullable Range range) {
    add(new Diagnostic(summary, detail, range));
  }

  /** For a form that only HCL1 allows, and that has been read all the same. */
  public void addUnlessHcl1(String summary, String detail, Range range) {
    if (!allowsHcl1) {
      add(summary, detail, range);
    }
  }

  /** Adds the error that ended the work early. */
  public void stop(Diagnostic diagnostic) {
    if (diagnostics.size() <= MAX_ERRORS) {
      diagnostics.add(diagnostic);
    }
    markIncomplete();
  }

  /** Notes that an error left something out of the document. */
  public void markIncomplete() {
    complete = false;
  }

  public boolean isComplete() {
    return complete;
  }

  public List<Diagnostic> diagnostics() {
    return List.copyOf(diagnostics);
  }
}
