package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.jobspec.job.TaskGroup;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Lets the node put something of its own in the place of a task's image. */
public interface ImageOverride {

  /** A statically linked program of the node, which runs in an otherwise empty container. */
  record Program(Path file, List<String> arguments) {}

  /** What runs instead of this task's image, if anything does. */
  Optional<Program> programFor(Launch launch) throws StartException;

  /** The labels of the group's ports on which the agent itself listens. */
  Set<String> portsOfAgent(TaskGroup group);
}
