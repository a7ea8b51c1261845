package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/**
 * A job file to turn into JSON.
 *
 * @param variables the text of a variable file
 * @param canonicalize whether to fill in defaults
 */
@Wire
public record ParseRequest(
    @Nullable String jobHcl, @Nullable String variables, boolean canonicalize) {}
