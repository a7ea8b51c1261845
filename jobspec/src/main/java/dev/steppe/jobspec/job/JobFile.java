package dev.steppe.jobspec.job;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A job as it was read, with what only its source can tell.
 *
 * @param warnings about spellings that reading has already folded away
 * @param groupsWithoutCount groups whose count is a default, so that a scale may outlive a submit
 * @param namesPool false if its pool is a default, which its namespace may replace
 * @param variableFlags what Nomad's submission records as {@code VariableFlags}
 * @param variables what Nomad's submission records as {@code Variables}
 */
public record JobFile(
    Job job,
    Format format,
    SourcePositions places,
    List<Diagnostic> warnings,
    Set<String> groupsWithoutCount,
    boolean namesPool,
    Map<String, String> variableFlags,
    String variables) {

  public JobFile {
    warnings = List.copyOf(warnings);
    groupsWithoutCount = Collections.unmodifiableSet(new TreeSet<>(groupsWithoutCount));
    variableFlags = Copy.ordered(variableFlags);
  }

  /** The language of a job's source. */
  public enum Format {
    /** HCL, in its own syntax or written as JSON. */
    HCL2,
    /** The JSON of Nomad's API. */
    JSON;

    /** The name that a submission records. */
    public String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  // Variables and the job hold secrets.
  @Override
  public String toString() {
    return "JobFile[" + job.id() + "]";
  }
}
