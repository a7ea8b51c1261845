package dev.steppe.agent.allocation;

import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.protocol.Assignment;
import java.nio.file.Path;
import java.util.Optional;

/** The other allocations of a node, as one of them sees them. No method may wait for a runner. */
interface OtherAllocations {
  boolean block(Assignment assignment, TaskGroup group);

  /** The folder of the latest allocation that ran in its place on this node. */
  Optional<Path> folderBefore(Assignment assignment);

  void oneEnded();
}
