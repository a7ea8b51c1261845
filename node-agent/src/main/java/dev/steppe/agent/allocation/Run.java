package dev.steppe.agent.allocation;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.job.Job;
import dev.steppe.core.job.Task;
import dev.steppe.core.job.TaskGroup;

/** One run of a task, with the job and allocation as they were when it began. */
record Run(Job job, Allocation allocation, String taskName, int number) {
  TaskGroup group() {
    return job.group(allocation.group()).orElseThrow();
  }

  Task task() {
    return group().task(taskName).orElseThrow();
  }
}
