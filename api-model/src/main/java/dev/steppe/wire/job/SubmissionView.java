package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.util.Map;

/**
 * The source of one version of a job.
 *
 * @param rendered (Steppe) the version has no source of its own, so this one was written from it
 */
@Wire
public record SubmissionView(
    String jobId,
    String namespace,
    long version,
    long jobModifyIndex,
    String source,
    String format,
    Map<String, String> variableFlags,
    String variables,
    boolean rendered) {}
