package dev.steppe.agent.hook;

import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Something that all tasks of an allocation need, such as a network of their own. */
public interface AllocationHook {

  /**
   * The allocation that is set up.
   *
   * @param records a private folder that is removed with the allocation
   */
  record Subject(Job job, Allocation allocation, Path records) {
    public TaskGroup group() {
      return job.group(allocation.group()).orElseThrow();
    }
  }

  /**
   * Makes it, or finds what an earlier call or agent made. It is called before every start and
   * after every adoption of a task, never twice at once for one allocation, and may be interrupted.
   *
   * @return the network that the tasks must join, if this step makes one
   */
  Optional<NetworkNamespace> setUp(Subject subject) throws StartException, InterruptedException;

  /**
   * Removes it once no task runs, also if it was never made. An allocation that needs the same
   * ports waits for this. After a failure it is tried again.
   */
  void tearDown(Subject subject) throws IOException, InterruptedException;
}
