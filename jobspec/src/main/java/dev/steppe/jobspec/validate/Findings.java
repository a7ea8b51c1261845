package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import java.util.List;

/** What checking a job found. Errors stop it from running; warnings do not. */
public record Findings(List<Diagnostic> errors, List<Diagnostic> warnings) {
  public Findings {
    errors = List.copyOf(errors);
    warnings = List.copyOf(warnings);
  }

  public boolean isValid() {
    return errors.isEmpty();
  }

  /** Throws a {@link DiagnosticsException} with every error, if there is any. */
  public void throwIfInvalid() {
    if (!isValid()) {
      throw new DiagnosticsException(errors);
    }
  }
}
