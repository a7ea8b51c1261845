package dev.steppe.core.job.diff;

import dev.steppe.core.job.Change;
import dev.steppe.core.job.Effect;
import dev.steppe.core.job.Job;
import dev.steppe.core.job.Task;
import dev.steppe.core.job.TaskGroup;
import dev.steppe.core.job.schema.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How two jobs differ, in the shape of Nomad's diffs. Its type is {@code NONE} exactly when they
 * mean the same.
 *
 * @param groups every group of either job, changed or not, by name
 * @param changes the same differences as a flat list, with paths that start at the job
 */
public record JobDiff(
    DiffType type,
    String id,
    List<FieldDiff> fields,
    List<ObjectDiff> objects,
    List<GroupDiff> groups,
    List<Change> changes) {

  public JobDiff {
    fields = List.copyOf(fields);
    objects = List.copyOf(objects);
    groups = List.copyOf(groups);
    changes = List.copyOf(changes);
  }

  /** The difference between two versions of a job, of which one may be missing. */
  public static JobDiff between(@Nullable Job before, @Nullable Job after) {
    Job either = Objects.requireNonNull(after == null ? before : after, "a job on either side");
    BlockDiff job = BlockDiff.of(before, after, "", Effect.REPLACE);
    List<Change> changes = new ArrayList<>(job.changes());
    List<GroupDiff> groups = new ArrayList<>();
    byName(before, after, Job::groups, TaskGroup::name)
        .forEach((name, pair) -> {
          GroupChanges group = GroupChanges.of(name, pair, Paths.entry("group", name));
          groups.add(group.diff());
          changes.addAll(group.changes());
        });
    if (job.type() == DiffType.ADDED || job.type() == DiffType.DELETED) {
      return new JobDiff(
          job.type(),
          either.id(),
          job.fields(),
          job.objects(),
          groups,
          BlockDiff.whole(job.type(), "job", Effect.REPLACE));
    }
    return new JobDiff(
        changes.isEmpty() ? DiffType.NONE : DiffType.EDITED,
        either.id(),
        job.fields(),
        job.objects(),
        groups,
        changes);
  }

  /**
   * What an allocation of one group would see change: first the job's own fields, with paths such
   * as {@code job.datacenters}, then the group's, with paths such as {@code task["web"].user}.
   */
  public static List<Change> forGroup(Job before, Job after, String group) {
    var pair = new Pair<>(before.group(group).orElse(null), after.group(group).orElse(null));
    if (pair.before() == null && pair.after() == null) {
      return List.of();
    }
    String path = pair.before() == null || pair.after() == null ? Paths.entry("group", group) : "";
    List<Change> changes =
        new ArrayList<>(BlockDiff.of(before, after, "job", Effect.REPLACE).changes());
    changes.addAll(GroupChanges.of(group, pair, path).changes());
    return List.copyOf(changes);
  }

  private record GroupChanges(GroupDiff diff, List<Change> changes) {
    static GroupChanges of(String name, Pair<TaskGroup> pair, String path) {
      BlockDiff group = BlockDiff.of(pair.before(), pair.after(), path, Effect.REPLACE);
      List<Change> changes = new ArrayList<>(group.changes());
      List<TaskDiff> tasks = new ArrayList<>();
      boolean inBoth = pair.before() != null && pair.after() != null;
      byName(pair.before(), pair.after(), TaskGroup::tasks, Task::name)
          .forEach((taskName, versions) -> {
            String at = Paths.entry(path.isEmpty() ? "task" : path + ".task", taskName);
            BlockDiff task = BlockDiff.of(versions.before(), versions.after(), at, Effect.REPLACE);
            tasks.add(
                new TaskDiff(task.type(), taskName, task.fields(), task.objects(), task.effect()));
            changes.addAll(inBoth ? task.changes() : List.of());
          });
      DiffType type = inBoth && !changes.isEmpty() ? DiffType.EDITED : group.type();
      return new GroupChanges(
          new GroupDiff(type, name, group.fields(), group.objects(), tasks), changes);
    }
  }

  private static <P, C extends Record> Map<String, Pair<C>> byName(
      @Nullable P before,
      @Nullable P after,
      Function<P, List<C>> children,
      Function<C, String> name) {
    var pairs = new TreeMap<String, Pair<C>>();
    if (before != null) {
      children
          .apply(before)
          .forEach(child -> pairs.put(name.apply(child), new Pair<>(child, null)));
    }
    if (after != null) {
      children
          .apply(after)
          .forEach(child ->
              pairs.merge(
                  name.apply(child),
                  new Pair<>(null, child),
                  (old, _) -> new Pair<>(old.before(), child)));
    }
    return pairs;
  }
}
