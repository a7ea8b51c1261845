package dev.steppe.core.acl;

import dev.steppe.jobspec.job.Job;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A task as its identity names it. With its last parts empty, it stands for all the tasks of a
 * group, a job or a namespace.
 */
public record WorkloadScope(String namespace, String job, String group, String task) {

  /** A launched job counts as its parent. */
  public static WorkloadScope of(Job job, String group, String task) {
    return new WorkloadScope(
        job.namespace(), job.parentId().isEmpty() ? job.id() : job.parentId(), group, task);
  }

  public boolean covers(WorkloadScope other) {
    return namespace.equals(other.namespace)
        && (job.isEmpty() || job.equals(other.job))
        && (group.isEmpty() || group.equals(other.group))
        && (task.isEmpty() || task.equals(other.task));
  }

  /** The variables that the task may read with no policy. */
  public List<String> ownVariables() {
    String own = "nomad/jobs/" + job;
    return List.of("nomad/jobs", own, own + "/" + group, own + "/" + group + "/" + task);
  }

  /** Such as {@code default/shop/web/app}. */
  public String describe() {
    return Stream.of(namespace, job, group, task)
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("/"));
  }
}
