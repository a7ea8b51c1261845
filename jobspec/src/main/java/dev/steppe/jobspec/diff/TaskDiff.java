package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.job.Effect;
import java.util.List;

/**
 * How one task differs.
 *
 * @param effect the greatest effect of what changed in it; {@code STORED} if nothing did
 */
public record TaskDiff(
    DiffType type, String name, List<FieldDiff> fields, List<ObjectDiff> objects, Effect effect) {
  public TaskDiff {
    fields = List.copyOf(fields);
    objects = List.copyOf(objects);
  }
}
