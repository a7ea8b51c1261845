package dev.steppe.agent.driver;

import dev.steppe.agent.storage.SecretsFolder;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything a driver needs for one run of a task.
 *
 * @param run counts the task's starts
 * @param records a private folder for this task, in which the driver keeps what adoption needs
 * @param network the allocation's own, or null for the host's
 */
public record Launch(
    Job job,
    Allocation allocation,
    Task task,
    int run,
    Environment environment,
    TaskFolders folders,
    Path records,
    List<Mount> mounts,
    @Nullable NetworkNamespace network,
    TaskEventSink events) {

  public Launch {
    mounts = List.copyOf(mounts);
  }

  public TaskGroup group() {
    return job.group(allocation.group()).orElseThrow();
  }

  /** As {@link #records}, but in memory where the task's secrets are, and lost with them. */
  public Path secretRecords() {
    var secrets = new SecretsFolder(folders.root(), task.name());
    return (secrets.inMemory() ? secrets.area() : records).resolve("credentials");
  }

  /** With more variables, which override the task's own. */
  public Launch withVariables(Map<String, String> variables) {
    if (variables.isEmpty()) {
      return this;
    }
    return new Launch(
        job,
        allocation,
        task,
        run,
        environment.with(variables),
        folders,
        records,
        mounts,
        network,
        events);
  }

  public Launch withMounts(List<Mount> more) {
    return more.isEmpty()
        ? this
        : Copy.with(this, Launch::mounts, Stream.concat(mounts.stream(), more.stream()).toList());
  }
}
