package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The text that a job was written in.
 *
 * @param format {@code hcl2} or {@code json}
 * @param variables the text of the variable files
 */
@Wire
public record Submission(
    @Nullable String source,
    @Nullable String format,
    @Nullable Map<String, String> variableFlags,
    @Nullable String variables) {}
