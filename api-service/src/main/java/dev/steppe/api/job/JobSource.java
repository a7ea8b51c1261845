package dev.steppe.api.job;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The text that a job version was submitted as.
 *
 * @param format Nomad's name for it: {@code hcl2} or {@code json}
 * @param variables the text of the variable files
 */
public record JobSource(
    String source, String format, Map<String, String> variableFlags, String variables) {
  public JobSource {
    variableFlags = Collections.unmodifiableMap(new TreeMap<>(variableFlags));
  }
}
