package dev.steppe.agent.allocation;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.job.Job;
import dev.steppe.core.job.Task;

/** One run of a task, with the job and allocation as they were when it began. */
record Run(Job job, Allocation allocation, String taskName, int number) {
  Task task() {
    return job.group(allocation.group()).orElseThrow().task(taskName).orElseThrow();
  }
}
