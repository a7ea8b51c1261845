package dev.steppe.api.job;

import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.wire.job.Submission;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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

  /** Null if the client sent none. */
  public static @Nullable JobSource of(@Nullable Submission sent) {
    return sent == null || RequestFields.text(sent.source()).isEmpty()
        ? null
        : new JobSource(
            RequestFields.text(sent.source()),
            RequestFields.text(sent.format()),
            RequestFields.map(sent.variableFlags()),
            RequestFields.text(sent.variables()));
  }
}
