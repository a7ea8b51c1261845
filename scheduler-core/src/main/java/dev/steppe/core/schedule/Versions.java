package dev.steppe.core.schedule;

import dev.steppe.core.cluster.JobMemory.Promoted;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.jobspec.connect.ConnectExpansion;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Scaling;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Makes a job's versions. A job that means the same as the current one makes none. */
final class Versions {

  private Versions() {}

  static JobVersion first(Job job, Instant now) {
    return new JobVersion(0, job, ConnectExpansion.expand(job), now, false, Origin.SUBMIT);
  }

  static void submit(WorkingState draft, Command.Submit submit) {
    Job job = keepingWhatIsLive(submit, draft.current().job());
    if (!JobEquivalence.same(job, draft.current().job())) {
      refuseChangeOfKind(draft.current().job(), job);
      draft
          .scaled()
          .removeIf(name ->
              submit.job().group(name).filter(group -> keepsCount(submit, group)).isEmpty());
      add(draft, job, ConnectExpansion.expand(job), Origin.SUBMIT);
      DeploymentTransitions.begin(draft);
    }
  }

  static void stop(WorkingState draft) {
    JobVersion current = draft.current();
    if (!current.job().stop()) {
      derive(draft, Origin.Kind.STOP, current, job -> Copy.with(job, Job::stop, true));
      DeploymentTransitions.begin(draft);
    }
  }

  /** A scale takes effect at once, and is no reason to try a failed rollout again. */
  static void scale(WorkingState draft, TaskGroup group, int count) {
    Promoted promoted = draft.promoted().get(group.name());
    if (promoted != null) {
      draft.promote(group.name(), promoted.version(), count);
    }
    if (count != group.count()) {
      derive(draft, Origin.Kind.SCALE, draft.current(), job -> withCount(job, group.name(), count));
      draft.scaled().add(group.name());
      if (!draft.halted()) {
        DeploymentTransitions.begin(draft);
      }
    }
  }

  /** Makes a copy of an earlier version, or of the current one, and rolls it out. */
  static void repeat(WorkingState draft, Origin.Kind kind, JobVersion source) {
    derive(draft, kind, source, UnaryOperator.identity());
    DeploymentTransitions.begin(draft);
  }

  static Job withCount(Job job, String group, int count) {
    TaskGroup before = job.group(group).orElseThrow();
    return before.count() == count
        ? job
        : job.withGroup(Copy.with(before, TaskGroup::count, count));
  }

  /** The stored expansion is carried along, so that an upgrade of Steppe never restarts a job. */
  private static void derive(
      WorkingState draft, Origin.Kind kind, JobVersion source, UnaryOperator<Job> edit) {
    add(
        draft,
        edit.apply(source.job()),
        edit.apply(source.expanded()),
        new Origin(kind, source.number()));
  }

  private static void add(WorkingState draft, Job job, Job expanded, Origin origin) {
    Job before = draft.current().job();
    draft.scaled().removeIf(name -> !countOf(job, name).equals(countOf(before, name)));
    long number = draft.current().number() + 1;
    draft.put(new JobVersion(number, job, expanded, draft.now(), false, origin));
  }

  private static Job keepingWhatIsLive(Command.Submit submit, Job live) {
    Job job = submit.job();
    for (TaskGroup group : submit.job().groups()) {
      TaskGroup liveGroup = live.group(group.name()).orElse(null);
      if (liveGroup == null) {
        continue;
      }
      if (submit.preserveResources()) {
        job = job.withGroup(withResourcesOf(liveGroup, group));
      }
      Scaling bounds = group.scaling();
      if (keepsCount(submit, group)) {
        int count = liveGroup.count();
        job =
            withCount(
                job,
                group.name(),
                bounds == null ? count : Math.clamp(count, bounds.min(), bounds.max()));
      }
    }
    return job;
  }

  private static boolean keepsCount(Command.Submit submit, TaskGroup group) {
    return submit.preserveCounts()
        || (group.scaling() != null && submit.groupsWithoutCount().contains(group.name()));
  }

  private static Optional<Integer> countOf(Job job, String group) {
    return job.group(group).map(TaskGroup::count);
  }

  private static TaskGroup withResourcesOf(TaskGroup live, TaskGroup group) {
    TaskGroup result = group;
    for (Task task : group.tasks()) {
      Optional<Task> liveTask = live.task(task.name());
      if (liveTask.isPresent()) {
        result = result.withTask(Copy.with(task, Task::resources, liveTask.get().resources()));
      }
    }
    return result;
  }

  private static void refuseChangeOfKind(Job before, Job after) {
    String problem = null;
    if (before.type() != after.type()) {
      problem =
          "cannot update job from type \"%s\" to \"%s\""
              .formatted(before.type().wireName(), after.type().wireName());
    } else if ((before.periodic() == null) != (after.periodic() == null)) {
      problem = "cannot add or remove the periodic block of an existing job";
    } else if ((before.parameterized() == null) != (after.parameterized() == null)) {
      problem = "cannot add or remove the parameterized block of an existing job";
    }
    if (problem != null) {
      throw new RefusedException(
          RefusedException.Kind.WRONG_STATE, problem + "; purge the job first, or use another ID");
    }
  }
}
