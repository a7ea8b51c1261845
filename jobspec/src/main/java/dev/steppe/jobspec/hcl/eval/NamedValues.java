package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.Set;

/** The values behind {@code var} or {@code local}. */
interface NamedValues {
  /** What one of them is called, such as "variable". */
  String noun();

  Set<String> names();

  /**
   * The value of one of the names.
   *
   * @throws FailedException if it has none, for a reason that has been reported
   */
  Value get(String name, Range reference);
}
