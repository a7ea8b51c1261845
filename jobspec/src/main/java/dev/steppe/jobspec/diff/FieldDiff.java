package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.job.Effect;

/**
 * One value before and after, as text, with secrets masked. Its type is {@code NONE} when it is
 * there only to say which block this is.
 *
 * @param name as in Nomad's diffs, such as {@code KillTimeout} or {@code Env[RELEASE]}
 */
public record FieldDiff(DiffType type, String name, String before, String after, Effect effect) {}
