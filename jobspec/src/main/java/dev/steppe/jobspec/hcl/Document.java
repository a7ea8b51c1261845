package dev.steppe.jobspec.hcl;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.tree.Body;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An evaluated file. The body is usable despite errors, so that its reader can add its own and
 * report them all at once.
 *
 * @param complete false if errors left parts of the body out, so that nothing in it should be
 *     reported as missing
 * @param variableFlags what Nomad's submission records as {@code VariableFlags}
 * @param variables what Nomad's submission records as {@code Variables}
 */
public record Document(
    Body body,
    List<Diagnostic> diagnostics,
    boolean complete,
    Map<String, String> variableFlags,
    String variables) {

  public Document {
    diagnostics = List.copyOf(diagnostics);
    variableFlags = Collections.unmodifiableMap(new TreeMap<>(variableFlags));
  }
}
