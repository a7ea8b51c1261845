package dev.steppe.jobspec.diff;

import java.util.List;

/** How one group differs. It lists every task, changed or not, by name. */
public record GroupDiff(
    DiffType type,
    String name,
    List<FieldDiff> fields,
    List<ObjectDiff> objects,
    List<TaskDiff> tasks) {
  public GroupDiff {
    fields = List.copyOf(fields);
    objects = List.copyOf(objects);
    tasks = List.copyOf(tasks);
  }
}
