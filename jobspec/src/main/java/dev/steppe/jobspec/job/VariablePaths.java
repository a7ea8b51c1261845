package dev.steppe.jobspec.job;

import java.util.List;

/** Where a job's variables are kept. */
public final class VariablePaths {
  private VariablePaths() {}

  /** The only variables that a task may read. A launched job reads as its parent. */
  public static List<String> readableBy(Job job, String group, String task) {
    String own = "nomad/jobs/" + (job.parentId().isEmpty() ? job.id() : job.parentId());
    return List.of("nomad/jobs", own, own + "/" + group, own + "/" + group + "/" + task);
  }
}
