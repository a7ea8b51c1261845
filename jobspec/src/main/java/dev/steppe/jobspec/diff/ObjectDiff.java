package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.job.Effect;
import java.util.List;

/**
 * A block, list or config that differs.
 *
 * @param name as in Nomad's diffs, such as {@code Service} or {@code Config}
 * @param effect the greatest effect of what changed in it
 */
public record ObjectDiff(
    DiffType type, String name, List<FieldDiff> fields, List<ObjectDiff> objects, Effect effect) {
  public ObjectDiff {
    fields = List.copyOf(fields);
    objects = List.copyOf(objects);
  }
}
