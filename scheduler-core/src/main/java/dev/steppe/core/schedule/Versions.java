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

  static void submit(WorkingState state, Command.Submit submit) {
    Job job = keepingWhatIsLive(submit, state.current().job());
    if (!JobEquivalence.same(job, state.current().job())) {
      refuseChangeOfKind(state.current().job(), job);
      state
          .scaled()
          .removeIf(name ->
              submit.job().group(name).filter(group -> keepsCount(submit, group)).isEmpty());
      add(state, job, ConnectExpansion.expand(job), Origin.SUBMIT);
      DeploymentTransitions.begin(state);
    }
  }

  static void stop(WorkingState state) {
    JobVersion current = state.current();
    if (!current.job().stop()) {
      derive(state, Origin.Kind.STOP, current, job -> Copy.with(job, Job::stop, true));
      DeploymentTransitions.begin(state);
    }
  }

  /** A scale takes effect at once, and is no reason to try a failed rollout again. */
  static void scale(WorkingState state, TaskGroup group, int count) {
    Promoted promoted = state.promoted().get(group.name());
    if (promoted != null) {
      state.promote(group.name(), promoted.version(), count);
    }
    if (count != group.count()) {
      derive(state, Origin.Kind.SCALE, state.current(), job -> withCount(job, group.name(), count));
      state.scaled().add(group.name());
      if (!state.halted()) {
        DeploymentTransitions.begin(state);
      }
    }
  }

  /** Makes a copy of an earlier version, or of the current one, and rolls it out. */
  static void repeat(WorkingState state, Origin.Kind kind, JobVersion source) {
    derive(state, kind, source, UnaryOperator.identity());
    DeploymentTransitions.begin(state);
  }

  static Job withCount(Job job, String group, int count) {
    TaskGroup before = job.group(group).orElseThrow();
    return before.count() == count
        ? job
        : job.withGroup(Copy.with(before, TaskGroup::count, count));
  }

  /** The stored expansion is carried along, so that an upgrade of Steppe never restarts a job. */
  private static void derive(
      WorkingState state, Origin.Kind kind, JobVersion source, UnaryOperator<Job> edit) {
    add(
        state,
        edit.apply(source.job()),
        edit.apply(source.expanded()),
        new Origin(kind, source.number()));
  }

  private static void add(WorkingState state, Job job, Job expanded, Origin origin) {
    Job before = state.current().job();
    state.scaled().removeIf(name -> !countOf(job, name).equals(countOf(before, name)));
    long number = state.current().number() + 1;
    state.put(new JobVersion(number, job, expanded, state.now(), false, origin));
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
