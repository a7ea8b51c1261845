package dev.steppe.agent.driver;

import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs tasks of one kind, in such a way that they outlive the agent. Its methods may block. */
public interface Driver {

  /** The name that a task's {@code driver} gives. */
  String name();

  /** Whether it works on this node, and if not, why. */
  NodeProfile.Driver fingerprint();

  /** More of the node's attributes, as of the last {@link #fingerprint}. */
  default Map<String, String> attributes() {
    return Map.of();
  }

  /** The variables that depend on how the task is run, such as where it sees its folders. */
  Map<String, String> hostVariables(Task task, TaskFolders folders);

  /**
   * Does the slow part of a start, such as pulling an image. It is interrupted if the task is
   * stopped meanwhile, which {@link #start} never is.
   */
  default void prepare(Launch launch) throws StartException, InterruptedException {}

  /** Starts the run, or returns its process if it has been started before. */
  TaskProcess start(Launch launch) throws StartException, InterruptedException;

  /**
   * Finds the process of a run that an earlier agent began, alive or not. If that agent never got
   * it started, the result is empty and the run never will start.
   */
  Optional<TaskProcess> adopt(Launch launch) throws InterruptedException;

  /** Starts a command inside the running task, with or without a terminal. */
  TaskCommand exec(Launch launch, List<String> command, boolean terminal)
      throws StartException, InterruptedException;

  /**
   * Removes what a run has left on the host, once its exit is on record. It is called again when
   * the allocation ends, and also for a run that never started.
   */
  default void destroy(Launch launch) throws IOException, InterruptedException {}
}
