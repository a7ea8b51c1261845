package dev.steppe.agent.allocation;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;

/** One run of a task, with the job and allocation as they were when it began. */
record TaskRun(Job job, Allocation allocation, String taskName, int number) {
  TaskGroup group() {
    return job.group(allocation.group()).orElseThrow();
  }

  Task task() {
    return group().task(taskName).orElseThrow();
  }
}
