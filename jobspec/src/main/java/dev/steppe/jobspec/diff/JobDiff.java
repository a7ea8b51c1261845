package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.schema.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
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
    var jobs = new BeforeAfter<>(before, after);
    SortedMap<String, BeforeAfter<TaskGroup>> pairs = jobs.children(Job::groups, TaskGroup::name);
    BlockDiff job =
        BlockDiff.withMeta(
            jobs,
            "",
            key ->
                pairs.values().stream()
                    .filter(BeforeAfter::isComplete)
                    .map(group -> new MetaEffects(jobs, group).ofShared(key))
                    .reduce(Effect.STORED, Effect::max));
    List<Change> changes = new ArrayList<>(job.changes());
    List<GroupDiff> groups = new ArrayList<>();
    pairs.forEach(
        (name, group) -> groups.add(group(jobs, group, Paths.entry("group", name), changes)));
    DiffType type = jobs.isComplete() && !changes.isEmpty() ? DiffType.EDITED : job.type();
    return new JobDiff(
        type,
        jobs.either().id(),
        job.fields(),
        job.objects(),
        groups,
        jobs.isComplete() ? changes : BlockDiff.whole(type, "job", Effect.REPLACE));
  }

  /**
   * What an allocation of one group would see change: first the job's own fields, with paths such
   * as {@code job.datacenters}, then the group's, with paths such as {@code task["web"].user}.
   */
  public static List<Change> forGroup(Job before, Job after, String name) {
    var jobs = new BeforeAfter<>(before, after);
    var group = new BeforeAfter<>(before.group(name).orElse(null), after.group(name).orElse(null));
    if (group.before() == null && group.after() == null) {
      return List.of();
    }
    List<Change> changes =
        new ArrayList<>(
            BlockDiff.withMeta(jobs, "job", new MetaEffects(jobs, group)::ofShared).changes());
    group(jobs, group, group.isComplete() ? "" : Paths.entry("group", name), changes);
    return List.copyOf(changes);
  }

  /** Compares a group and its tasks, and adds what it finds to {@code changes}. */
  private static GroupDiff group(
      BeforeAfter<Job> jobs, BeforeAfter<TaskGroup> pair, String path, List<Change> changes) {
    int known = changes.size();
    var meta = new MetaEffects(jobs, pair);
    BlockDiff group = BlockDiff.withMeta(pair, path, meta::ofShared);
    changes.addAll(group.changes());
    List<TaskDiff> tasks = new ArrayList<>();
    pair.children(TaskGroup::tasks, Task::name)
        .forEach((name, versions) -> {
          String at = Paths.entry(path.isEmpty() ? "task" : path + ".task", name);
          BlockDiff task = BlockDiff.withMeta(versions, at, key -> meta.ofTask(versions, key));
          tasks.add(new TaskDiff(task.type(), name, task.fields(), task.objects(), task.effect()));
          changes.addAll(pair.isComplete() ? task.changes() : List.of());
        });
    DiffType type = pair.isComplete() && changes.size() > known ? DiffType.EDITED : group.type();
    return new GroupDiff(type, pair.either().name(), group.fields(), group.objects(), tasks);
  }
}
