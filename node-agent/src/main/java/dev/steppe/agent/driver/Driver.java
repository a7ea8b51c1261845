package dev.steppe.agent.driver;

import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.job.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs tasks of one kind, in such a way that they outlive the agent. Its methods may block. */
public interface Driver {

  /** How a command run beside a task ended, and the start of what it printed. */
  record Completion(int exitCode, String output) {}

  /** The name that a task's {@code driver} gives. */
  String name();

  /** Whether it works on this node, and if not, why. */
  NodeProfile.Driver fingerprint();

  /** The variables that depend on how the task is run, such as where it sees its folders. */
  Map<String, String> hostVariables(Task task, TaskFolders folders);

  /** Starts the run, or returns its process if it has been started before. */
  TaskProcess start(Launch launch) throws StartException, InterruptedException;

  /**
   * Finds the process of a run that an earlier agent began, alive or not. If that agent never got
   * it started, the result is empty and the run never will start.
   */
  Optional<TaskProcess> adopt(Launch launch) throws InterruptedException;

  /** Runs a command as the task would. The result is empty if it was killed for taking too long. */
  Optional<Completion> exec(Launch launch, List<String> command, Duration timeout)
      throws StartException, InterruptedException;
}
